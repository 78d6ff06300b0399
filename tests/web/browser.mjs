// A page in headless Chromium, served from a folder with no special headers.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { launchChromium } from "../editors/chromium.mjs";

const types = { ".js": "text/javascript", ".mjs": "text/javascript" };

export async function openPage(folder, headers = {}) {
  const server = http.createServer(({ url }, response) => {
    const file = path.join(folder, new URL(url, "http://127.0.0.1").pathname);
    const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    response.writeHead(isFile || url === "/" ? 200 : 404, {
      "Content-Type": types[path.extname(file)] ?? "text/html",
      ...headers,
    });
    response.end(isFile ? fs.readFileSync(file) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const close = async () => {
    await browser.close();
    server.close();
  };
  return { page, close };
}
