// Runs inside the report panel.
declare function acquireVsCodeApi(): { postMessage(message: object): void };

const host = acquireVsCodeApi();
for (const button of Array.from(document.querySelectorAll("button"))) {
  button.addEventListener("click", () => host.postMessage({ ...button.dataset }));
}
