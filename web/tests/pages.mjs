// The site and the mail in Chromium. tests/all/site.rs makes the pages, and runs this.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launchChromium } from "./chromium.mjs";
import { longGame, signedAgain } from "./forgery.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Screen */

const { PAGES = "", MARKUP = "", MARKUP_GAME = "", SCREENSHOTS } = process.env;
const SITE = join(PAGES, "site");
const GAMES = readdirSync(SITE).flatMap((name) => /^(.*)\.txt$/.exec(name)?.[1] ?? []);
const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const DESKTOP = { viewport: { width: 1280, height: 800 } };

const browser = await launchChromium();
after(() => browser.close());

/**
 * Opens a page, which must raise no error, load nothing from elsewhere, and fit the screen.
 * @param {string} place a file, or a URL
 * @param {Screen} screen
 * @param {(page: Page) => Promise<void>} look
 */
async function visit(place, screen, look) {
  const url = place.startsWith("http:") ? new URL(place) : pathToFileURL(place);
  const context = await browser.newContext(screen);
  const page = await context.newPage();
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().includes(new URL(".", url).href) || troubles.push(request.url()));
  try {
    await page.goto(url.href);
    await look(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.viewport?.width, place);
    assert.deepEqual(troubles, []);
  } finally {
    await context.close();
  }
}

/** @param {Page} page @param {string} name */
async function photograph(page, name) {
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
}

/** @param {Page} page */
const step = async (page) => Number((await page.locator(".live .steps li:visible").getAttribute("id"))?.slice("step-".length));

/** @param {Page} page */
const board = (page) =>
  page.locator("#board use").evaluateAll((marks) =>
    marks.map((mark) => ["x", "y"].map((name) => mark.getAttribute(name)) + (mark.getAttribute("href") ?? mark.getAttribute("xlink:href") ?? "")),
  );

/** @param {Page} page */
const verdict = async (page) => (await page.locator("#verdict[data-verdict]").innerText()).replace(/\s+/g, " ");

/** @param {Page} page */
const picturesLoad = async (page) => {
  const loaded = await page.locator("img").evaluateAll((/** @type {HTMLImageElement[]} */ pictures) =>
    Promise.all(pictures.map((picture) => ((picture.loading = "eager"), picture.decode()))),
  );
  return loaded.length;
};

/** @param {string} game */
const pageOf = (game) => join(SITE, `${game}.html`);

/** @param {string} game */
const recordOf = (game) => readFileSync(join(SITE, `${game}.txt`), "utf8");

/** A game with an umpire, or at a dice table, has no board. @param {string} game */
const hasBoard = (game) => !/^Rules: (umpired|dice-table)$/m.test(recordOf(game));

/** A game's page, as somebody might doctor it after it was built. @param {string} record */
function pageWith(record) {
  const honest = readFileSync(pageOf(GAMES[0]), "utf8");
  writeFileSync(pageOf("forged"), honest.replace(/(<pre id="record".*?>)[^<]*/, (_, tag) => tag + record));
  return pageOf("forged");
}

for (const [name, screen] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  test(`on a ${name}, the contents lead to every game`, () =>
    visit(join(SITE, "index.html"), screen, async (page) => {
      assert.equal(await picturesLoad(page), GAMES.filter(hasBoard).length);
      await photograph(page, `${name}-contents`);
      const links = await page.locator("h3 a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
      assert.deepEqual(links.sort(), GAMES.map((game) => `${game}.html`).sort());
      await page.locator("h3 a").first().click();
      assert.equal(await step(page), 1);
    }));

  for (const game of GAMES) {
    test(`on a ${name}, ${game} replays to its last position, and its dice are true`, async () => {
      await visit(pageOf(game), { ...screen, colorScheme: game === GAMES[0] ? "dark" : "light" }, async (page) => {
        const record = recordOf(game);
        const count = (/** @type {RegExp} */ entry) => record.match(entry)?.length ?? 0;
        const said = await verdict(page);
        assert.match(said, count(/^Throw:/gm) ? /^The dice are true/ : /No die was thrown/);
        assert(said.includes(`Throws: ${count(/^(Throw|Screened):/gm)}.`), said);
        assert(said.includes(`Good signatures: ${count(/^Signed:/gm)}.`), said);
        assert.equal(await page.locator("#record").textContent(), record);
        if (!hasBoard(game)) {
          assert.equal(await page.locator("#replay").count(), 0);
          assert((await page.locator("article blockquote").count()) > 0);
          return photograph(page, `${name}-${game}`);
        }

        assert((await picturesLoad(page)) > 0 || game === MARKUP_GAME, "the article has no diagram");
        const first = await board(page);
        await page.getByRole("button", { name: "Last" }).click();
        assert.equal(await step(page), await page.locator(".steps li").count());
        assert.notDeepEqual(await board(page), first);
        const printed = readFileSync(pageOf(game), "utf8").matchAll(/<use xlink:href="(.*)" x="(.*)" y="(.*)"/g);
        assert.deepEqual(await board(page), Array.from(printed, ([, mark, x, y]) => `${x},${y}${mark}`));
        await page.getByRole("button", { name: "Back" }).click({ clickCount: 3 });
        await photograph(page, `${name}-${game}`);
      });
    });
  }
}

test("the keys step the replay only while it is in sight", () =>
  visit(pageOf(MARKUP_GAME), { viewport: { width: 1280, height: 300 } }, async (page) => {
    const press = (/** @type {string} */ key) => page.keyboard.press(key).then(() => step(page));
    assert.equal(await press("ArrowRight"), 1);
    await page.locator("#board").scrollIntoViewIfNeeded();
    const [first, last] = [await board(page), await page.locator(".steps li").count()];
    assert.deepEqual([await press("ArrowLeft"), await press("ArrowRight"), await press("ArrowRight")], [1, 2, 3]);
    assert.notDeepEqual(await board(page), first);
    assert.deepEqual([await press("End"), await press("ArrowRight"), await press("Home")], [last, last, 1]);
    assert.deepEqual(await board(page), first);
    await page.locator("#slider").focus();
    assert.equal(await press("ArrowRight"), 2);
  }));

test("a diagram and the chart each lead to their step", () =>
  visit(pageOf(GAMES.find((game) => game !== MARKUP_GAME) ?? ""), DESKTOP, async (page) => {
    const link = page.locator("figcaption a").last();
    const linked = Number((await link.getAttribute("href"))?.slice("#step-".length));
    await link.click();
    await page.locator(`#step-${linked}`).waitFor();
    const [plot, last] = [await page.locator("#plot").boundingBox(), await page.locator(".steps li").count()];
    await page.click("#plot", { position: { x: (plot?.width ?? 0) - 1, y: 20 } });
    assert.equal(await step(page), last);
    const cursor = await page.locator("#cursor").boundingBox();
    assert(plot && cursor && Math.abs(cursor.x - plot.x - plot.width) < 10);
    await link.click();
    assert.equal(await step(page), linked);
  }));

test("a finger steps the replay, by tap or by swipe", () =>
  visit(pageOf(MARKUP_GAME), PHONE, async (page) => {
    const tap = (/** @type {number} */ x) => page.tap("#board", { position: { x, y: 100 } }).then(() => step(page));
    assert.deepEqual([await tap(300), await tap(300), await tap(20)], [2, 3, 2]);
    const finger = await page.context().newCDPSession(page);
    /** @param {number} across @param {number} down */
    const swipe = async (across, down) => {
      const top = (await page.locator("#board").boundingBox())?.y ?? NaN;
      const at = (/** @type {number} */ share) => [{ x: 180 + across * share, y: top + 150 + down * share }];
      await finger.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
      for (const share of [0.3, 0.6, 1]) {
        await finger.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
      }
      await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      return step(page);
    };
    assert.deepEqual([await swipe(-120, 0), await swipe(120, 0), await swipe(0, -100)], [3, 2, 2]);
  }));

test("a forged record fails, however well it is signed", async () => {
  const sealed = GAMES.find((game) => recordOf(game).includes("Dice: sealed")) ?? "";
  const record = recordOf(sealed).replace(/\n +/g, " ");
  /** Changes the character that ends the match. @param {RegExp} place */
  const altered = (place) => record.replace(place, (found) => found.slice(0, -1) + (found.endsWith("1") ? "2" : "1"));
  /** @type {[string, RegExp][]} */
  const forgeries = [
    [signedAgain(record), /^The dice are true/],
    [signedAgain(altered(/^Throw: 2 d6 \[./m)), /not the faces that the seed gives, which are d6 \[.*Throw: 2 /],
    [signedAgain(altered(/^Throw: 2 .*? link ./m)), /link does not hash/],
    [signedAgain(altered(/^Throw: 2 .* link ./m)), /link does not hash/],
    [signedAgain(altered(/^Salt: 1 phrase ./m)), /another genesis/],
    [signedAgain(record.replace(/^Throw: 2 .*\n/m, "")), /out of its place.*Throw: 3/],
    [signedAgain(record.replace(/^Throw: 2 d6/m, "Throw: 2 d999")), /cannot be read/],
    [altered(/^Name: 1 "./m), /has been altered/],
    [altered(/^Signed: \w+ ./m), /not a signature by the judge's key/],
    [`${record}white: resign\n`, /does not end with a signature/],
    ["", /cannot be read/],
  ];
  for (const [index, [forgery, words]] of forgeries.entries()) {
    await visit(pageWith(forgery), index % 2 ? PHONE : DESKTOP, async (page) => {
      assert.match(await verdict(page), words);
      assert.equal((await verdict(page)).startsWith("This record fails"), index > 0);
      if (index === 1) await photograph(page, "phone-forged");
    });
  }
});

test("the check follows dice of any size past a renewal of the chains", () =>
  visit(pageWith(longGame()), DESKTOP, async (page) => {
    assert.match(await verdict(page), /^The dice are true.* Throws: 10,002\. Dice: 30,006\./);
  }));

test("a commander named <script> stays text, and the record downloads as it was checked", () =>
  visit(pageOf(MARKUP_GAME), DESKTOP, async (page) => {
    assert((await page.locator("article").innerText()).includes(MARKUP));
    assert.equal(await page.locator("script:not([src]), img[onerror]").count(), 0);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    assert.equal(download.suggestedFilename(), `${MARKUP_GAME}.txt`);
    assert.equal(readFileSync(await download.path(), "utf8"), recordOf(MARKUP_GAME));
  }));

test("with no script, every step is there to read, and the dice are not called true", () =>
  visit(pageOf(MARKUP_GAME), { ...PHONE, javaScriptEnabled: false }, async (page) => {
    assert((await page.locator(".steps li:visible").count()) > 5);
    assert.match(await page.locator("#verdict").innerText(), /^With JavaScript[^.]*\.$/);
  }));

test("the site works from a web server as well as from its folder", async () => {
  /** @type {Record<string, string>} */
  const types = { html: "text/html", css: "text/css", js: "text/javascript", svg: "image/svg+xml" };
  const server = createServer(({ url = "" }, response) => {
    response.setHeader("Content-Type", types[url.split(".").pop() ?? ""]).end(readFileSync(join(SITE, url)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await visit(`http://127.0.0.1:${port}/${MARKUP_GAME}.html#step-3`, DESKTOP, async (page) => {
    assert.match(await verdict(page), /^The dice are true/);
    assert.equal(await step(page), 3);
  }).finally(() => server.close());
});

for (const name of readdirSync(join(PAGES, "mail")).filter((name) => name.endsWith(".html"))) {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    test(`the mail ${name} fills a phone with its picture, in ${colorScheme} mode`, () =>
      visit(join(PAGES, "mail", name), { ...PHONE, colorScheme }, async (page) => {
        assert((await picturesLoad(page)) > 0);
        assert(((await page.locator("img").first().boundingBox())?.width ?? 0) > 330);
        const ink = await page.locator("div").evaluate((letter) => getComputedStyle(letter).color);
        assert.equal(ink, colorScheme === "dark" ? "rgb(255, 255, 255)" : "rgb(0, 0, 0)");
        await photograph(page, `mail-${colorScheme}-${name}`);
      }));
  }
}

/** @type {{rules: string, words: string[]}[]} */
const SCREENS = JSON.parse(readFileSync(join(PAGES, "screens", "list.json"), "utf8"));
for (const { rules, words } of SCREENS) {
  test(`a phone's first screen of ${rules} has the last order and the way to answer`, () =>
    visit(join(PAGES, "screens", `${rules}.html`), { ...PHONE, viewport: { width: 390, height: 720 } }, async (page) => {
      await picturesLoad(page);
      // The first paragraph has the same words hidden in it, for the inbox.
      const paragraphs = page.locator("p:not(:first-child)");
      for (const text of words) {
        const box = await paragraphs.filter({ hasText: text }).first().boundingBox();
        assert(box && box.y + box.height <= 720, `"${text}" ends at ${box && box.y + box.height}`);
      }
      for (const button of await page.locator("a").all()) assert(((await button.boundingBox())?.height ?? 0) >= 44);
      assert.equal(await page.locator("pre:visible", { hasText: ". . ." }).count(), 0);
      await photograph(page, `screen-${rules}`);
    }));
}
