// Starts the machine's own Chromium. Playwright turns off its telemetry, updates and other calls home.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

export function launchChromium() {
  const { CHROMIUM, PATH = "" } = process.env;
  const executablePath = CHROMIUM ?? PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  assert(executablePath, "there is no chromium on the PATH; run scripts/test, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
