// Placeholders, such as `<name>`, and what is sent in their place.

import { type Fields, isFields, type Path } from '../../base/json.js';
import { childSchema, type Schema, schemaAt } from '../../model/kube/schema.js';
import type { Manifest } from '../../model/source/manifest.js';
import { PLACEHOLDER } from '../../read/reader/yaml/marks.js';

/** Fields that hold a program's own input, where `$VAR` and `<tag>` mean what they say. */
const FREE_TEXT = /^(args|command|value|data|stringData|annotations|subPathExpr)$/;
const WHOLE_PLACEHOLDER = /^<[^<>]+>$/;
const SHOUTED =
  /\{\{.*\}\}|\{[\w-]+\}|\b(?:[A-Z]+_[A-Z_]+|YOUR\w*|REPLACE\w*|CHANGE_?ME|[xX]{3,}|__[A-Z][A-Z_]*)\b|\.\.\.|…/;
/** Those that mean nothing else in any field. */
const PLAIN_BLANK = /<[a-z][\w -]*>|\b(?:YOUR[-_]|REPLACE[-_]|CHANGE_?ME)/;
const NAME_FIELD = /^(name|namespace|\w+Name|host|hosts|ip|server)$/;
const TYPE_WORD =
  /^(\[\].+|map\[.+|string|int(eger|32|64)?|number|float(32|64)?|bool(ean)?|object|array|map|list|quantity|duration)$/i;
const TYPE_NAME = /^(?:[A-Z][a-z]+){2,}$/;
/** Words that say what goes there, and a date that is only its format. */
const DESCRIPTION = /^(?=.*\b(?:your|here|paste|insert|replace|encoded|base64)\b)[a-z][\w'-]*(?: [\w'.-]+)+$|^YYYY-MM/i;
/** Words that no real value has, however they are joined. */
const BLANK_WORD =
  /(?<![a-z])(?:your|here|placeholder|insert|replace|paste|redacted|encoded|todo|tbd|x{3,})(?![a-z])|\*{2,}/i;
/** Words in capitals, a word in brackets, or a choice of words. */
const BLANK_SHAPE = /^[A-Z][A-Z\d]*(?:[_-][A-Z\d]+)+$|[[{][A-Za-z][\w -]*[\]}]|^[\w-]+(?:(?: or | ?\| ?)[\w-]+)+$/;
const CHOICES = /^[\w-]+(?: \| [\w-]+)+$/;
const REMOVED = Symbol('removed');

/** The object with each placeholder filled where any string will do, and removed elsewhere. */
export function fillPlaceholders(
  object: Fields,
  schema: Schema,
  manifest: Manifest,
  lineOf: (path: Path) => string,
): { filled: Fields; placeholders: Path[] } {
  const placeholders: Path[] = [];
  const isSites = (text: string): boolean => (manifest.placeholders ?? []).some((word) => text.includes(word));
  const fill = (written: unknown, here: Schema | undefined, path: Path): unknown => {
    // Not the entries of a map, which may be many and are slow to find.
    const isField = written !== null || schemaAt(schema, path.slice(0, -1))?.properties !== undefined;
    const value = isField && isLeftOpen(written, here, () => lineOf(path)) ? '<value>' : unbraced(written, here);
    if (typeof value === 'string' && (isSites(value) || isPlaceholder(value, here, path))) {
      placeholders.push(path);
      return isText(here) ? nameFor(value) : REMOVED;
    }
    if (Array.isArray(value)) {
      return value
        .map((item, index) => fill(item, childSchema(here, index), [...path, index]))
        .filter((item) => item !== REMOVED);
    }
    if (!isFields(value)) return value;
    const entries = Object.entries(value).flatMap(([key, child]) => {
      const isBlank = isSites(key) || PLACEHOLDER.test(key) || CHOICES.test(key) || /^(\.\.\.|…)$/.test(key);
      if (isBlank) placeholders.push([...path, key]);
      const filled = isBlank ? REMOVED : fill(child, childSchema(here, key), [...path, key]);
      return filled === REMOVED ? [] : [[key, filled]];
    });
    return Object.fromEntries(entries);
  };
  return { filled: fill(object, schema, []) as Fields, placeholders };
}

/**
 * Whether the field has only a comment for a value, or a lone letter for a number, as in `replicas: N`. YAML reads those
 * as null and sometimes as a boolean, so the text decides.
 */
function isLeftOpen(value: unknown, schema: Schema | undefined, line: () => string): boolean {
  if (value === null) return ['string', 'integer'].includes(schema?.type ?? '') && /\w: +#/.test(line());
  return schema?.type === 'integer' && typeof value !== 'number' && /\w: [a-z]\s*(?:#|$)/i.test(line());
}

/** YAML reads `{name}` as a map and `[NAME]` as a list. Where neither belongs, they are placeholders. */
function unbraced(value: unknown, schema: Schema | undefined): unknown {
  if (!schema?.type || schema.type === 'object') return value;
  if (Array.isArray(value)) {
    const isShouted = schema.type !== 'array' && value.length === 1 && /^[A-Z][A-Z_ -]+$/.test(String(value[0]));
    return isShouted ? `<${value[0]}>` : value;
  }
  const [entry, other] = isFields(value) ? Object.entries(value) : [];
  return entry && entry[1] === null && !other ? `<${entry[0]}>` : value;
}

/**
 * Whether a value that its field cannot take was never meant to be sent. The test can be wide, since a value that is
 * accepted never meets it.
 */
export const readsAsBlank = (value: string): boolean => BLANK_WORD.test(value) || BLANK_SHAPE.test(value);

const isText = (schema: Schema | undefined): boolean => !schema?.type || (schema.type === 'string' && !schema.format);

function isPlaceholder(value: string, schema: Schema | undefined, path: Path): boolean {
  if (WHOLE_PLACEHOLDER.test(value)) return true;
  const [key = '', parent = ''] = path.filter((each) => typeof each === 'string').toReversed();
  // Several lines that are no base64 without their placeholders are none with them filled in.
  if (schema?.format === 'byte' && value.trim().includes('\n') && /[{}":]/.test(withoutPlaceholders(value)))
    return false;
  if (!isText(schema)) {
    const isMarked = [PLACEHOLDER, SHOUTED, DESCRIPTION].some((mark) => mark.test(value));
    // Real base64 may hold any short word by chance.
    const isEncoded = schema?.format === 'byte' && /^[A-Za-z\d+/\s]+=*\s*$/.test(value);
    return isMarked || isTypeName(value, schema) || (!isEncoded && readsAsBlank(value));
  }
  // Anything goes where there is no schema, and a CRD's own schema is full of type names.
  if (!schema?.type || value.includes('\n') || FREE_TEXT.test(key) || FREE_TEXT.test(parent)) return false;
  if (CHOICES.test(value) || PLAIN_BLANK.test(value) || (value === 'string' && key !== 'type')) return true;
  // Several words are a query, an expression or a sentence, which has its own use for `$` and `<`.
  if (PLACEHOLDER.test(value)) return schema.enum !== undefined || !/\s/.test(withoutPlaceholders(value));
  // An environment variable's name is meant to be in capitals, and some kinds have run-time templates in names.
  const isName = (path.length === 2 && parent === 'metadata') || (NAME_FIELD.test(key) && key !== 'name');
  return (isName || parent === 'labels') && (SHOUTED.test(value) || DESCRIPTION.test(value));
}

const withoutPlaceholders = (value: string): string => value.replace(new RegExp(PLACEHOLDER, 'g'), '');

/** `strategy: RollingUpdate` is a mistake for `strategy: {type: RollingUpdate}`, not a type's name. */
function isTypeName(value: string, schema: Schema | undefined): boolean {
  const isChoice = Object.values(schema?.properties ?? {}).some((property) => property.enum?.includes(value));
  return TYPE_WORD.test(value) || (TYPE_NAME.test(value) && !isChoice);
}

/** The same placeholder gets the same name, so that selectors still match their labels. */
export function nameFor(placeholder: string): string {
  const name = placeholder
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, 40)
    .replace(/^-|-$/g, '');
  return name || 'placeholder';
}
