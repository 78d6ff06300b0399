// The layout view, with a button under each layout that writes it for the host.
import { element } from "./element";
import { send } from "./page";
import { showPages } from "./pages";

showPages((content) => {
  for (const section of content.querySelectorAll<HTMLElement>("[data-rules]")) {
    const button = element("button", {}, "Write for the host, in C++");
    button.onclick = () => {
      send({ kind: "writeHostHeader", rules: section.dataset.rules ?? "" });
    };
    section.append(button);
  }
});
