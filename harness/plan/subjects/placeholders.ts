// Placeholders, such as `<name>`, and what is sent in their place.

import { type Fields, isFields, type Path } from '../../base/json.js';
import { childSchema, type Schema, schemaAt } from '../../model/kube/schema.js';
import type { Manifest } from '../../model/source/manifest.js';
import { hasMark, isLeftOpen, PLACEHOLDER } from '../../read/reader/placeholders.js';

/** Fields that hold a program's own input, where `$VAR` and `<tag>` mean what they say. */
const FREE_TEXT = /^(args|command|value|data|stringData|annotations|subPathExpr|description)$/;
const WHOLE_PLACEHOLDER = /^<[^<>]+>$/;
const NAME_FIELD = /^(name|namespace|\w+Name|host|hosts|ip|server)$/;
const TYPE_WORD =
  /^(\[\].+|map\[.+|string|int(eger|32|64)?|number|float(32|64)?|bool(ean)?|object|array|map|list|quantity|duration)$/i;
const TYPE_NAME = /^(?:[A-Z][a-z]+){2,}$/;
const REMOVED = Symbol('removed');

/** The object with each placeholder filled where any string will do, and removed elsewhere. */
export function fillPlaceholders(
  object: Fields,
  schema: Schema,
  manifest: Manifest,
  /** Where a path of the object is in the manifest. */
  writtenAt: (path: Path) => Path,
): { filled: Fields; placeholders: Path[] } {
  const placeholders: Path[] = [];
  const isSites = (text: string): boolean => (manifest.placeholders ?? []).some((word) => text.includes(word));
  const fill = (written: unknown, here: Schema | undefined, path: Path): unknown => {
    // Not the entries of a map, which may be many and are slow to find.
    const isField = written !== null || schemaAt(schema, path.slice(0, -1))?.properties !== undefined;
    const mayBeOpen =
      written === null
        ? ['string', 'integer'].includes(here?.type ?? '')
        : here?.type === 'integer' && typeof written !== 'number';
    const isOpen =
      isField && mayBeOpen && isLeftOpen(manifest, writtenAt(path), written === null ? 'comment' : 'letter');
    const value = isOpen ? '<value>' : unbraced(written, here);
    if (typeof value === 'string' && (isSites(value) || isPlaceholder(withoutLiterals(value, manifest), here, path))) {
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
      const isBlank = isSites(key) || PLACEHOLDER.test(key) || key.includes(' | ') || /^(\.\.\.|…)$/.test(key);
      if (isBlank) placeholders.push([...path, key]);
      const filled = isBlank ? REMOVED : fill(child, childSchema(here, key), [...path, key]);
      return filled === REMOVED ? [] : [[key, filled]];
    });
    return Object.fromEntries(entries);
  };
  return { filled: fill(object, schema, []) as Fields, placeholders };
}

export const withoutLiterals = (value: string, { literals = [] }: Manifest): string =>
  literals.reduce((rest, literal) => rest.replaceAll(literal, 'a'), value);

/** YAML reads `{name}` as a map and `[NAME]` as a list. Where neither belongs, they are placeholders. */
function unbraced(value: unknown, schema: Schema | undefined): unknown {
  if (!schema?.type || schema.type === 'object') return value;
  if (Array.isArray(value)) {
    const isShouted =
      schema.type !== 'array' && value.length === 1 && /^[A-Z][A-Z_ -]+(?:\.[\w.-]+)?$/.test(String(value[0]));
    return isShouted ? `<${value[0]}>` : value;
  }
  const [entry, other] = isFields(value) ? Object.entries(value) : [];
  return entry && entry[1] === null && !other ? `<${entry[0]}>` : value;
}

const isText = (schema: Schema | undefined): boolean => !schema?.type || (schema.type === 'string' && !schema.format);

function isPlaceholder(value: string, schema: Schema | undefined, path: Path): boolean {
  if (WHOLE_PLACEHOLDER.test(value)) return true;
  const [key = '', parent = ''] = path.filter((each) => typeof each === 'string').toReversed();
  // Invalid base64 is a fault, even with placeholders.
  if (schema?.format === 'byte' && value.trim().includes('\n') && /[{}":]/.test(withoutPlaceholders(value)))
    return false;
  if (!isText(schema)) {
    const isMarked = PLACEHOLDER.test(value) || hasMark('likely', value);
    // Real base64 may hold any short word by chance.
    const isEncoded = schema?.format === 'byte' && /^[A-Za-z\d+/\s]+=*\s*$/.test(value);
    // A long token that looks encoded and does not decode has been spoilt on purpose, for the reader to replace.
    const isSpoilt = isEncoded && /^(?=.*[a-z])(?=(?:[^A-Z]*[A-Z]){6})\S{16,}$/.test(value) && value.length % 4 !== 0;
    return isMarked || isSpoilt || isTypeName(value, schema) || (!isEncoded && hasMark('possible', value));
  }
  // Anything goes where there is no schema, and a CRD's own schema is full of type names.
  if (!schema?.type || value.includes('\n') || FREE_TEXT.test(key) || FREE_TEXT.test(parent)) return false;
  if (hasMark('sure', value) || (value === 'string' && key !== 'type')) return true;
  // Several words are a query, an expression or a sentence, which has its own use for `$` and `<`.
  if (PLACEHOLDER.test(value)) return schema.enum !== undefined || !/\s/.test(withoutPlaceholders(value));
  // An environment variable's name is meant to be in capitals, and some kinds have run-time templates in names.
  const isName = (path.length === 2 && parent === 'metadata') || (NAME_FIELD.test(key) && key !== 'name');
  return (isName || parent === 'labels') && hasMark('likely', value);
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
