// The checkpoint view, which scrolls to the function that was asked for.
import { showPages } from "./pages";

showPages((content, reveal) => {
  [...content.querySelectorAll("h2 .name")]
    .find((name) => name.textContent === reveal)
    ?.closest("section")
    ?.scrollIntoView({ block: "nearest" });
});
