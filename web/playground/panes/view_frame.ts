// One of the extension's views, in a frame that stands in for VS Code's webview.
import type { FromView } from "../../../editors/vscode/src/protocol";
import { element } from "../../../editors/vscode/webview/element";
import type { Project } from "./pane";

export class ViewFrame<Message> {
  readonly element: HTMLIFrameElement;
  private readonly ready: Promise<Window>;

  constructor(project: Project, name: "checkpoints" | "preview" | "results", listen: (message: FromView) => void) {
    const srcdoc = `<!DOCTYPE html><html lang="en"><link rel="stylesheet" href="frame.css"><body class="${name}">`;
    this.element = element("iframe", { title: `The ${name} view`, srcdoc });

    this.ready = new Promise((resolve) => {
      this.element.onload = () => {
        const view = this.element.contentWindow;
        if (!view) return;

        const hear = (message: FromView) => {
          if (message.kind === "ready") resolve(view);
          else if (message.kind === "open") project.reveal(message.file, message.line);
          else listen(message);
        };
        const postMessage = (message: FromView) => void Promise.resolve(structuredClone(message)).then(hear);
        Object.assign(view, { acquireVsCodeApi: () => ({ postMessage }) });

        // Any window that has opened this one can post to its frames. Only ours are not the browser's own events.
        view.addEventListener("message", (event) => {
          if (event.isTrusted) event.stopImmediatePropagation();
        });
        view.addEventListener(
          "keydown",
          (event) => {
            project.hearKey(event);
          },
          true,
        );
        project.theme.follow((scheme) => (view.document.documentElement.style.colorScheme = scheme));
        view.document.body.append(Object.assign(view.document.createElement("script"), { src: `${name}.js` }));
      };
    });
  }

  post(data: Message): void {
    void this.ready.then((view) => view.dispatchEvent(new MessageEvent("message", { data })));
  }
}
