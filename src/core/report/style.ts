/** The HTML report's style sheet. Only `verified` is green, and every mark can be told apart in black and white. */
export const STYLE = `
:root { --ink: #1b1f23; --quiet: #57606a; --line: #d8dde2; --bad: #b3151f; --warning: #9a4a00; --blue: #0a4fa3; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { font: 14px/1.4 system-ui, sans-serif; color: var(--ink); background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, p, ul, figure { margin: 0; } h1 { font-size: 1.5em; } ul { padding-left: 1.2em; } p, li { overflow-wrap: anywhere; }
h2 { font-size: 1.15em; margin: 1.5em 0 .25em; } h2, h2 + p, thead { break-after: avoid; }
table { border-collapse: collapse; width: 100%; margin-bottom: .6em; } tr, figure { break-inside: avoid; }
th, td { text-align: left; vertical-align: top; padding: .2em .9em .2em 0; border-bottom: 1px solid var(--line); }
td bdi { overflow-wrap: anywhere; } td bdi.short, time, td b, .whole { white-space: nowrap; } td p { overflow-wrap: break-word; }
thead th { color: var(--quiet); font-weight: normal; vertical-align: bottom; } thead .title { color: inherit; font-weight: 600; border: 0; padding-top: .6em; }
.numeric { text-align: right; padding: .2em 0 .2em .9em; font-variant-numeric: tabular-nums; } .numeric + :not(.numeric) { padding-left: 1.2em; }
code { font: .88em ui-monospace, monospace; } code.long { overflow-wrap: anywhere; }
.quiet, .neutral, .note, .pass { color: var(--quiet); } .good { color: #116329; } .bad, .fail { color: var(--bad); }
.warning, .unchecked, .missing { color: var(--warning); } .self-consistent { color: var(--blue); }
.verdict { border: 2px solid; border-left-width: 8px; border-radius: 4px; padding: .5em .9em; margin: .8em 0; }
.verdict h2 { margin: 0; font-size: 1.35em; } .verdict :is(p, ul) { color: var(--ink); }
.answers { display: grid; grid-template-columns: 1fr 1fr; gap: .6em; }
.answers section { border: 1px solid var(--line); border-radius: 4px; padding: .5em .8em; break-inside: avoid; }
.answers h2 { margin: 0 0 .2em; } .answers h2 span { font-weight: normal; } .answers bdi:not(.quote) { font-weight: 600; }
.answers li.warning { color: inherit; } .answers li.bad::marker { content: '✗ '; } .answers li.warning::marker { content: '▲ '; color: var(--warning); font-size: .85em; }
.lane { display: grid; grid-template-columns: 23% 1fr; gap: 1em; align-items: center; }
.lane > bdi, .mark { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.track { position: relative; height: 1.75em; margin-right: 2.5em; } .track > * { position: absolute; }
.tick { top: 0; bottom: 0; border-left: 1px solid var(--line); }
.axis span { color: var(--quiet); font-size: .8em; white-space: nowrap; transform: translateX(-50%); }
.mark { top: 50%; height: 1.6em; min-width: 3px; font: .8em/1.4 system-ui, sans-serif; text-indent: .5em; transform: translateY(-50%); }
.is-window, .is-unsealed, .is-period { border: 1px solid var(--quiet); border-radius: 3px; background: #fff; }
.is-window { background: #e9edf1; } .is-unsealed { border: 1px dashed var(--bad); } .is-period { border-radius: 1em; text-indent: .8em; }
.is-overlap { background: repeating-linear-gradient(45deg, var(--quiet) 0 1px, #e9edf1 1px 4px); }
.is-uncovered { border: 1px dashed var(--warning); }
.is-stretch { height: .7em; background: var(--blue); } .is-activity { height: .7em; border: 1px dotted var(--quiet); }
.is-hole { height: 1.2em; min-width: 6px; border: 1px solid var(--bad); background: repeating-linear-gradient(-45deg, var(--bad) 0 2px, #fff 2px 5px); }
.is-open { height: 1.1em; min-width: 1.1em; max-width: 1.1em; border: 2px solid var(--warning); border-radius: 50%; background: #fff; }
.is-pinned { height: 1.4em; max-width: 3px; background: var(--ink); } .is-open, .is-pinned { transform: translate(-50%, -50%); }
figcaption { display: flex; flex-wrap: wrap; gap: 0 1.3em; color: var(--quiet); font-size: .85em; }
figcaption span { display: inline-flex; align-items: center; gap: .5em; } figcaption .mark { width: 2em; max-height: 1.2em; transform: none; }
@media screen and (max-width: 40rem) { .answers { grid-template-columns: 1fr; } }
@page { margin: 14mm; @bottom-right { content: counter(page) ' of ' counter(pages); font: 8pt system-ui, sans-serif; } }
@media print { body { margin: 0; padding: 0; max-width: none; font-size: 8.5pt; } }`;
