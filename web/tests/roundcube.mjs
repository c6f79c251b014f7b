// A player at Roundcube. tests/all/mail_programs/roundcube.rs runs this with the site, a user and a password.
// Each line of input asks for one reply, in JSON, and is answered with "sent".

import { createInterface } from "node:readline";

import { launchChromium } from "./chromium.mjs";

const [site, user, password] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
page.setDefaultTimeout(120_000);

/** Roundcube ignores a click while it starts, or waits for its server. */
const idle = () => page.waitForFunction("window.rcmail?.loaded && !rcmail.busy");

async function logIn() {
  await page.locator("#rcmloginuser").fill(user);
  await page.locator("#rcmloginpwd").fill(password);
  await page.locator("#rcmloginsubmit").click();
  await page.waitForURL(/_task=mail/);
}

/** @param {string} subject */
async function openLetter(subject) {
  const link = page.locator("#messagelist td.subject a", { hasText: subject }).first();
  await page.goto(new URL((await link.getAttribute("href")) ?? "", site).href);
  await idle();
}

/** The body is a text box, or an HTML editor that takes its place a little later. */
function hasCursorInBody() {
  const focused = document.activeElement;
  if (focused instanceof HTMLIFrameElement) return focused.contentDocument?.activeElement?.id === "tinymce";
  return focused?.id === "composebody" && document.querySelector("[name=_is_html]")?.getAttribute("value") !== "1";
}

/** @param {{ subject: string, line: string, isAboveQuotation: boolean }} request */
async function reply({ subject, line, isAboveQuotation }) {
  await page.goto(site);
  if (await page.locator("#rcmloginuser").count()) await logIn();
  await openLetter(subject);
  await page.locator("#toolbar-menu a.reply").click();
  await page.waitForURL(/_action=compose/);
  await idle();
  await page.waitForFunction(hasCursorInBody);
  // The HTML editor starts at the top, whatever the settings say.
  if (!isAboveQuotation) await page.keyboard.press("Control+End");
  await page.keyboard.type(line);
  await page.locator("button.send").click();
  await page.waitForURL((url) => url.searchParams.get("_action") !== "compose");
}

try {
  for await (const request of createInterface({ input: process.stdin })) {
    await reply(JSON.parse(request));
    console.log("sent");
  }
} catch (error) {
  console.error(`Roundcube's page, ${page.url()}:\n${await page.locator("body").innerText()}`);
  throw error;
} finally {
  await browser.close();
}
