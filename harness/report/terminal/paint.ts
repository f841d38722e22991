import { styleText } from 'node:util';
import type { Result, Row } from '../../model/result/schema.js';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
export type Paint = (style: Style | undefined, text: string) => string;

/** The caller has already decided on colour, so the state of stdout is not consulted. */
export function painter(color: boolean): Paint {
  return (style, text) => (color && style && text ? styleText(style, text, { validateStream: false }) : text);
}

const STATUS_STYLES = { passed: 'green', failed: 'red', skipped: 'dim', inconclusive: 'yellow' } as const;

export function resultStyle(result: Result | undefined): Style {
  if (!result) return 'dim';
  return result.status === 'failed' && result.known ? 'yellow' : STATUS_STYLES[result.status];
}

export function changeStyle({ blocking, change, probesDiffer }: Row): Style {
  if (blocking) return 'red';
  if (change === 'fixed') return 'green';
  return change === 'unchanged' && !probesDiffer ? 'dim' : 'yellow';
}
