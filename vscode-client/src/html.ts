/** Markup that `html` made. Anything else put into a template is text. */
export class Html {
  constructor(readonly source: string) {}
}

type Part = Html | string | number | false | null | undefined | Part[];

export function html(markup: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(markup.map((piece, index) => piece + render(parts[index])).join(""));
}

function render(part: Part): string {
  if (part instanceof Html) {
    return part.source;
  }
  if (Array.isArray(part)) {
    return part.map(render).join("");
  }
  return part === false ? "" : String(part ?? "").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
