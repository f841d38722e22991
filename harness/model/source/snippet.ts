/** Lines and columns count from 1, in the file as it is saved. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** Consecutive lines of a file, each perhaps without the start that Markdown or the shell gave it. */
export interface Snippet {
  file: string;
  /** The file's line that holds the first of `lines`. */
  line: number;
  lines: string[];
  /** How many characters were taken from the start of each line. */
  margins: number[];
}

export function wholeFile(file: string, text: string): Snippet {
  return { file, line: 1, lines: text.split('\n'), margins: [] };
}

export const textOf = (snippet: Snippet): string => snippet.lines.join('\n');

export function sliceLines(snippet: Snippet, start: number, end?: number): Snippet {
  const { file, line, lines, margins } = snippet;
  return { file, line: line + start, lines: lines.slice(start, end), margins: margins.slice(start, end) };
}

/** Takes from each line the start that `prefix` matches. */
export function stripPrefix(snippet: Snippet, prefix: RegExp): Snippet {
  const lengths = snippet.lines.map((line) => prefix.exec(line)?.[0].length ?? 0);
  return {
    ...snippet,
    lines: snippet.lines.map((line, index) => line.slice(lengths[index])),
    margins: lengths.map((length, index) => length + (snippet.margins[index] ?? 0)),
  };
}

/** `row` and `column` count from 0 within the snippet. */
export function placeAt(snippet: Snippet, row: number, column = 0): Place {
  // A site's tool may put lines before a file's first.
  return {
    file: snippet.file,
    line: Math.max(snippet.line + row, 1),
    column: (snippet.margins[row] ?? 0) + column + 1,
  };
}

/** The row and column of an offset into the snippet's text. */
export function positionOf(snippet: Snippet, offset: number): [row: number, column: number] {
  let [row, column] = [0, offset];
  while (row < snippet.lines.length - 1 && column > (snippet.lines[row]?.length ?? 0)) {
    column -= (snippet.lines[row++]?.length ?? 0) + 1;
  }
  return [row, Math.min(column, snippet.lines[row]?.length ?? 0)];
}

export const placeOfOffset = (snippet: Snippet, offset: number): Place =>
  placeAt(snippet, ...positionOf(snippet, offset));
