// Starts the page, and serves its header: the list of programs, links, and the theme.
import { load } from "../host";
import { applyScheme, defineLanguages } from "./editor/colors";
import { examples } from "./examples";
import { messageOf } from "./failures";
import { photoBytes } from "./files";
import { fragmentFor, isLink, sheetOf } from "./links";
import { byId, tell } from "./page";
import { Playground } from "./playground";
import { Theme } from "./theme";
import { asView, type Sheet, Store, type ViewName } from "./work";

const patois = load({ script: "patois-thread.js", wasm: "patois.wasm" });

let hasComplained = false;
const store = new Store(() => {
  if (!hasComplained) tell("This browser does not keep your work. Use Share to save it as a link.");
  hasComplained = true;
});

const theme = new Theme(store);
defineLanguages();
theme.follow((scheme) => {
  document.documentElement.style.colorScheme = scheme;
  applyScheme(scheme);
});

const playground = new Playground(patois, store, theme, examples[0]);
const picker = byId("sheets", HTMLSelectElement);

async function sheetWithId(id: string): Promise<Sheet | undefined> {
  return examples.find((example) => example.id === id) ?? sheetOf(id).catch(() => undefined);
}

/** The list has the examples, the link that is open, and those that were edited. */
async function open(sheet: Sheet, view?: ViewName): Promise<void> {
  playground.open(sheet, view);

  const links = await Promise.all([...new Set([...store.drafted(), sheet.id])].filter(isLink).map(sheetWithId));
  const sheets = [...examples, ...links.flatMap((link) => link ?? [])];
  picker.replaceChildren(...sheets.map(({ id, title }) => new Option(title, id, false, id === playground.sheet.id)));
}

/** The address then loses its fragment, which would be out of date after the first edit. */
async function linkedSheet(): Promise<Sheet | undefined> {
  const fragment = location.hash.slice(1);
  if (!fragment) return undefined;

  try {
    return await sheetOf(fragment);
  } catch {
    tell("This link is damaged, cut short or too large, so it was not opened. Your own work is as you left it.");
    return undefined;
  } finally {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

async function share(): Promise<void> {
  const field = byId("link", HTMLInputElement);
  field.value = new URL(`#${await fragmentFor(playground.work, playground.view)}`, location.href).href;
  byId("sharing", HTMLDialogElement).showModal();
  field.select();

  const copied = byId("copied", HTMLElement);
  copied.textContent = "Copy this link.";
  try {
    await navigator.clipboard.writeText(field.value);
    copied.textContent = "The link is on your clipboard.";
  } catch {
    // The browser has refused, and the link is selected.
  }
}

const actions: Record<string, () => void> = {
  run: () => {
    playground.run();
  },
  reset: () => {
    playground.take(playground.sheet.original);
  },
  share: () => {
    share().catch((failure: unknown) => {
      tell(messageOf(failure));
    });
  },
  theme: () => {
    theme.toggle();
  },
};
for (const [id, action] of Object.entries(actions)) byId(id, HTMLButtonElement).onclick = action;

byId("photo", HTMLImageElement).src = URL.createObjectURL(new Blob([photoBytes], { type: "image/png" }));
picker.onchange = () => void sheetWithId(picker.value).then((sheet) => sheet && open(sheet));
addEventListener("hashchange", () => void linkedSheet().then((sheet) => sheet && open(sheet)));
addEventListener(
  "keydown",
  (event) => {
    playground.hearKey(event);
  },
  true,
);

const linked = await linkedSheet();
const last = await sheetWithId(store.get("sheet") ?? "");
await (linked ? open(linked) : open(last ?? examples[0], last && asView(store.get("view"))));
await playground.start();
