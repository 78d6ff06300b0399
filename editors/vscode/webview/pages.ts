// Shows each new page of the server in place of the last, so that the scroll position stays.
import type { ToPageView } from "../src/protocol";
import { element } from "./element";
import { start } from "./page";

const style = element("style");
const banners = element("div", { className: "banners" });
const content = element("main");
document.head.append(style);
document.body.append(banners, content);

const showBanners = (texts: string[]) => {
  banners.replaceChildren(...texts.map((text) => element("p", { className: "failure", role: "alert" }, text)));
};

/** `finish` gets the content of each page. */
export function showPages(finish: (content: HTMLElement, reveal?: string) => void): void {
  start((message: ToPageView) => {
    content.classList.toggle("stale", "failure" in message);
    if ("failure" in message) {
      showBanners([message.failure]);
      return;
    }

    showBanners(message.problems);
    const page = new DOMParser().parseFromString(message.html, "text/html");
    style.textContent = page.querySelector("style")?.textContent ?? "";
    content.replaceChildren(...(page.querySelector("main")?.childNodes ?? []));
    for (const row of content.querySelectorAll<HTMLElement>("h2[data-line], tr[data-line], .advice")) row.tabIndex = 0;
    finish(content, message.reveal);
  });
}
