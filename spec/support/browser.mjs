// The Node side of browser.lua. Each line of standard input is a request, and gets one line back.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const puppeteer = createRequire(import.meta.url)("puppeteer-core"); // import ignores NODE_PATH
const AsyncFunction = (async () => {}).constructor;
const SECONDS = 120;

const found = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

// Both are kept off the network, except for the loopback address.
const LAUNCHES = {
  chromium: () => ({
    executablePath: found("chromium"),
    args: [
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      "--disable-quic",
      "--disable-component-update",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--enable-unsafe-webgpu",
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: found("firefox-esr"),
    extraPrefsFirefox: { "network.dns.disabled": true, "webgl.force-enabled": true },
    // Without a display, this is its only way to Mesa.
    env: { ...process.env, EGL_PLATFORM: "surfaceless", MOZ_WEBGL_FORCE_EGL: "1" },
  }),
};

let browser;
const tabs = [];

const requests = {
  async launch(kind) {
    const timeout = SECONDS * 1000;
    browser = await puppeteer.launch({ ...LAUNCHES[kind](), timeout, protocolTimeout: timeout });
  },

  async open(url, viewport) {
    const tab = { page: await browser.newPage(), errors: [] };
    tab.page.setDefaultTimeout((SECONDS / 2) * 1000);
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    tab.page.on("error", (error) => tab.errors.push(error.message));
    tab.page.on("dialog", (dialog) => {
      tab.errors.push(`a dialog opened: ${dialog.message()}`);
      dialog.dismiss();
    });
    // Firefox 140, in Debian 12 without its security updates, takes the size but no orientation.
    await tab.page.setViewport(viewport).catch((error) => {
      if (!error.message.includes("setScreenOrientationOverride")) throw error;
    });
    await tab.page.goto(url);
    return tabs.push(tab) - 1;
  },

  async run(number, body, args) {
    const { page, errors } = tabs[number];
    const value = await new AsyncFunction("page", "args", body)(page, args);
    if (errors.length) throw new Error(`in the page: ${errors.splice(0).join("\n")}`);
    return value;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ value: await requests[name](...args) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error.message) }));
  }
}
await browser?.close();
