// The elements of index.html.

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no '${id}'`);
  return found;
}

const notice = byId("notice", HTMLElement);
byId("dismiss", HTMLButtonElement).onclick = () => {
  notice.hidden = true;
};

/** Stays until the reader dismisses it. */
export function tell(text: string): void {
  byId("notice-text", HTMLElement).textContent = text;
  notice.hidden = false;
}
