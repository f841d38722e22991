const DEFINITION = /^:([\w-]+): +(.*)$/;
/** A longer value is prose, and many uses of one would make a page huge. */
const LONGEST_VALUE = 200;

/** A page's attributes, as they stand at each of its lines. They must be asked for in the order of the lines. */
export class Attributes {
  private readonly values = new Map<string, string>();
  private row = 0;

  constructor(private readonly lines: string[]) {}

  /** One that the page does not define is the site's, and becomes a placeholder. */
  expand(text: string, row: number): string {
    for (; this.row < row; this.row++) {
      const [, name, written = ''] = DEFINITION.exec(this.lines[this.row] ?? '') ?? [];
      const value = this.filled(written);
      if (name) this.values.set(name, value.length > LONGEST_VALUE ? `<${name}>` : value);
    }
    return this.filled(text);
  }

  private filled(text: string): string {
    return text.replace(/(?<!\$)\{([\w-]+)\}/g, (_, name) => this.values.get(name) ?? `<${name}>`);
  }
}
