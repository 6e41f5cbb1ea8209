import { type Html, html } from "./html";
import type { Comparison, Finding, Remark, Report, Scale, Side } from "./protocol";

const FEWEST_PATCHES_FOR_A_RATE = 30;

export function reportHtml(report: Report): Html {
  const { scale, comparisons, skipped } = report;
  // The scale says all that this finding does.
  const findings = report.findings.filter((finding) => finding.rule !== "overfitting-risk");
  return html`
    <h1>${report.title}</h1>
    <p class="actions">
      ${report.target && html`<button data-action="revert">Revert to HEAD</button>`}
      ${
        scale &&
        html`<button class="secondary" data-action="right">This fix was right</button>
        <button class="secondary" data-action="wrong">This fix was wrong</button>`
      }
    </p>
    <h2>Findings</h2>
    ${findings.length ? findings.map(findingHtml) : html`<p>No known way of faking a fix was seen.</p>`}
    ${skipped.map(({ path, reason }) => html`<p class="finding">Not assessed: ${path}: ${withCode(reason)}</p>`)}
    ${riskHtml(report)}
    ${comparisons.map((comparison) => comparisonHtml(comparison, comparisons.length > 1))}
    ${report.not_compared > 0 && html`<p class="quiet">${report.not_compared} more changed members are not shown.</p>`}
  `;
}

function findingHtml(finding: Finding): Html {
  return html`<div class="finding ${finding.severity}">
    <p><strong>${finding.rule}</strong> <span class="quiet">${finding.severity}</span> ${link(finding)}</p>
    <p>${withCode(finding.message)}</p>
    ${finding.related.map((related) => html`<p>${link(related)} ${withCode(related.message)}</p>`)}
  </div>`;
}

function riskHtml({ risk, scale, refactoring }: Report): Html {
  if (refactoring) {
    return html`<h2>Refactoring</h2>
      <p>The code is only spelled another way: it does what it did, so it fixes nothing.</p>`;
  }
  return risk !== null && scale
    ? scaleHtml(risk, scale)
    : html`<h2>No risk</h2><p>The model scores production code only.</p>`;
}

function scaleHtml(risk: number, scale: Scale): Html {
  const bands = [
    ["low", 0, scale.low_below],
    ["unclear", scale.low_below, scale.high_from],
    ["high", scale.high_from, 1],
  ] as const;
  const rates = scale.reliability
    .filter(({ patches }) => patches >= FEWEST_PATCHES_FOR_A_RATE)
    .map(
      ({ low, high, patches, wrong }) => html`<text x="${percent((low + high) / 2)}" y="48">${percent(wrong)}
      <title>${patches} patches scored ${low.toFixed(2)} to ${high.toFixed(2)}</title></text>`,
    );
  return html`
    <h2 class="risk">Risk ${risk.toFixed(2)} (${scale.band})</h2>
    <svg class="scale" role="img" aria-label="The risk on a scale from 0 to 1" height="${rates.length ? 52 : 32}">
      ${bands.map(
        ([
          name,
          from,
          to,
        ]) => html`<rect class="${name}" x="${percent(from)}" width="${percent(to - from)}" y="12" height="20"/>
          <text x="${percent((from + to) / 2)}" y="26">${name}</text>`,
      )}
      <svg x="${percent(risk)}"><path d="M-7 2H7L0 14Z"/></svg>
      ${rates}
    </svg>
    ${rates.length > 0 && html`<p class="quiet">Under the scale: how often patches with that score proved wrong, at even odds.</p>`}
    <p>${scale.meaning} ${scale.record}</p>
  `;
}

function comparisonHtml(comparison: Comparison, oneOfSeveral: boolean): Html {
  const { name, risk, refactoring, rows, highlights } = comparison;
  const verdict = refactoring ? ", refactoring" : risk !== null && `, risk ${risk.toFixed(2)}`;
  const texts = rows.flatMap((row) => [row.before?.text ?? "", row.after?.text ?? ""]).filter((text) => text.trim());
  const margin = texts.reduce((least, text) => Math.min(least, text.search(/\S/)), Infinity);
  const cells = (row: Comparison["rows"][number], side: Side) => {
    const code = row[side];
    const mark = highlights.find((highlight) => highlight.side === side && highlight.line === code?.line);
    const shift = mark && html`<mark>${mark.shift > 0 ? "+" : "−"}${Math.abs(mark.shift).toFixed(2)}</mark>`;
    const text = code?.text.slice(margin) ?? "";
    // Apart, so that a line which wraps stays indented.
    const indentation = text.slice(0, text.length - text.trimStart().length);
    return html`<td class="number">${code?.line}</td>
      <td class="${code && row.changed && side}"><div class="code">
        <span class="indentation">${indentation}</span><span class="text">${text.trimStart()}</span>${shift}
      </div></td>`;
  };
  return html`
    <h2>${oneOfSeveral ? [name, verdict] : "Before and after"} ${link(comparison)}</h2>
    <table>
      <tr><th class="number"></th><th>Before</th><th class="number"></th><th>After</th></tr>
      ${rows.map((row) => html`<tr>${cells(row, "before")}${cells(row, "after")}</tr>`)}
    </table>
    ${highlights.length > 0 && html`<p class="quiet">A figure on a line is how far that line moved the risk.</p>`}
  `;
}

function link({ path, line }: Omit<Remark, "message">): Html {
  const label = `${path.split("/").at(-1)}:${line}`;
  return html`<button class="link" data-action="open" data-path="${path}" data-line="${line}" title="${path}">${label}</button>`;
}

function withCode(message: string): (Html | string)[] {
  return message.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? html`<code>${piece}</code>` : piece));
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
