// Drives the gallery's page in Chromium. `../check-page` sets GALLERY and CHROMIUM.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const gallery = process.env.GALLERY;
/** @type {{hostile: string, tangle: [number, number[]][][]}} */
const expected = JSON.parse(readFileSync(`${gallery}/expected.json`, "utf8"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/**
 * A test on a fresh page, which must raise no error and load nothing else.
 * @param {string} name
 * @param {string} address
 * @param {(page: Page) => Promise<void>} body
 */
function check(name, address, body) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
    const url = new URL(address, pathToFileURL(`${gallery}/`));
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (it) => it.isNavigationRequest() || faults.push(it.url()));
    await page.goto(url.href);
    await body(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @type {(page: Page, selector: string, ...wanted: string[]) => Promise<void>} */
const shows = async (page, selector, ...wanted) =>
  assert.deepEqual(await texts(page, selector), wanted);

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

const B2_OUT = '[data-block="B2"] .out .flow';

check("it opens on the result", "page.html", async (page) => {
  await shows(page, "#step", "Result · the fixed point, after 18 steps");
  await shows(page, B2_OUT, "{D1, D3, D4, D5, D6}");
  await shows(page, '[data-unit="3"] :is(.added, .removed)', "", " −D2");
  await shows(page, "mark");
  assert.match((await texts(page, "#statistics"))[0], /^6 blocks · forward · 3 passes · 33 st/);
});

check("keys step through the course's passes", "page.html", async (page) => {
  await press(page, "Home");
  await shows(page, ".card.pending > b", "B1", "B2", "B3", "B4", "B5", "B6");
  await press(page, "Shift+ArrowRight");
  await shows(page, B2_OUT, "{D1, D3, D4}");
  await press(page, "ArrowRight", "ArrowRight");
  await shows(page, "#step", "Step 8 of 18 · pass 2 · B2 · out gains D5, D6");
  await shows(page, `${B2_OUT} mark`, "D5", "D6");
  await shows(page, ".card.chosen > b", "B2");
  await press(page, "ArrowLeft");
  await shows(page, B2_OUT, "{D1, D3, D4}");
  assert.equal(await page.inputValue("#slider"), "7");
  await press(page, "End");
  await shows(page, "#step b", "Result");
});

check("the slider moves by mouse and by one step a key", "page.html", async (page) => {
  const track = await page.locator("#slider").boundingBox();
  assert.ok(track);
  await page.mouse.click(track.x + 2, track.y + track.height / 2);
  await shows(page, "#step b", "Start");
  await press(page, "ArrowRight");
  await shows(page, "#step b", "Step 1 of 18");
});

check("it plays to the result and stops", "page.html", async (page) => {
  await page.clock.install();
  await press(page, "Space");
  await shows(page, "#play", "Pause");
  await page.clock.runFor(30_000);
  await shows(page, "#step b, #play", "Play", "Result");
});

check("a backward analysis starts at the exit", "page.html", async (page) => {
  await press(page, "a", "Home", "ArrowRight");
  assert.match((await texts(page, "#step"))[0], / · B6 · in is \{p\}$/);
  await page.reload();
  await shows(page, '[aria-pressed="true"]', "live-variables");
});

check("150 blocks show the solver's own trace, in any order", "page.html#1", async (page) => {
  const { length } = expected.tangle;
  for (const position of [length, 1, 150, 151, 222, 77, length - 60, 301]) {
    await page.locator("#slider").fill(`${position}`);
    await page.evaluate(() => {
      const more = () => document.querySelector("aside section > p:last-child button");
      for (let it = more(); it instanceof HTMLElement; it = more()) it.click();
    });
    const flows = new Map(expected.tangle.slice(0, position).flat());
    const outs = page.locator("aside section > p:last-child");
    const points = await outs.evaluateAll((rows) => rows.map((row) => Number(row.dataset.point)));
    assert.equal(points.length, 150);
    const shown = await outs.locator("> :last-child").allTextContents();
    const wanted = points.map((point) => {
      const flow = flows.get((point - 1) / 2);
      return flow ? `{${flow.join(", ")}}` : "not yet";
    });
    assert.deepEqual(shown, wanted);
    const [card, view] = await Promise.all(
      [".card.chosen", "#viewport"].map((it) => page.locator(it).boundingBox()),
    );
    assert.ok(card && view && card.y >= view.y && card.y < view.y + view.height, "it is in view");
  }
});

check("fit shows the whole graph, and hides the map", "page.html#1", async (page) => {
  assert.ok(await page.isVisible("#map"));
  await press(page, "f");
  assert.ok(await page.isHidden("#map"));
});

check("search narrows the list and opens a method", "page.html", async (page) => {
  await shows(page, "#matches", "505 methods");
  assert.ok((await page.locator(".method").count()) < 30, "only rows in view exist");
  await press(page, "/");
  await page.keyboard.type("CODE dead");
  await shows(page, "#matches", "1 of 505 methods");
  await press(page, "Enter");
  await shows(page, "#title", "dead code");
  await shows(page, "aside h2", "B1", "B2 unreachable");
  await page.fill("#search", "sum 499");
  await page.click(".method");
  await shows(page, "#title", "sum 499");
  assert.ok(await page.isHidden("#player"), "a bare graph has no steps");
  await page.fill("#search", "no such method");
  await shows(page, ".method");
});

check("a cut trace says so, and its result is whole", "page.html#3", async (page) => {
  assert.match(await page.innerText("#cut"), /This trace is cut.* first 156 steps.* leaves out/);
  await page.getByText("Later statements").click();
  await shows(page, '[data-point="401"] .flow', "{200}");
  await press(page, "k");
  await shows(page, "#cut", "");
});

check("hostile names stay text", "page.html#4", async (page) => {
  const { hostile } = expected;
  await shows(page, "#title, #analyses button", hostile, hostile);
  await shows(page, '[data-unit="0"]', `0${hostile}`);
  await shows(page, "aside .flow", `{${hostile}}`, `{${hostile}}`);
  await shows(page, "#injected");
});

check("the theme follows the system, and its button", "page.html", async (page) => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await paper(), light);
  await page.click("#theme");
  assert.equal(await paper(), light);
});

check("a page without methods says so", "empty.html", async (page) => {
  await shows(page, "#title", "This page has no methods.");
});
