import type { Report } from '../model/result/schema.js';
import type { Format } from './formats.js';
import { github } from './github.js';
import { html } from './html/html.js';
import { json } from './json.js';
import { junit } from './junit.js';
import { markdown } from './markdown/markdown.js';
import { sarif } from './sarif.js';
import { type TerminalOptions, terminal } from './terminal/terminal.js';

type Renderer = (report: Report, options: TerminalOptions) => string;

const renderers: Record<Format, Renderer> = { terminal, markdown, json, junit, sarif, html, github };

/** The report as text that ends in a newline. Only `terminal` reads the options. */
export function render(report: Report, format: Format, options: TerminalOptions = {}): string {
  return renderers[format](report, options);
}
