// Placeholders, such as `<name>`, and what is sent in their place.

import { type Fields, isFields, type Path } from '../../data/json.js';
import { PLACEHOLDER } from '../../extract/yaml/marks.js';
import { childSchema, type Schema } from '../../kube/schema.js';

/** Fields that hold a program's own input, where `$VAR` and `<tag>` mean what they say. */
const FREE_TEXT =
  /^(args|command|value|data|stringData|annotations|query|body|description|expression|rule|subPathExpr|\w*Condition)$/;
const WHOLE_PLACEHOLDER = /^<[^<>]+>$/;
const SHOUTED = /\{\{.*\}\}|\{[\w-]+\}|\b(?:[A-Z]+_[A-Z_]+|YOUR\w*|REPLACE\w*|CHANGE_?ME|[xX]{3,})\b|\.\.\.|…/;
const NAME_FIELD = /^(name|namespace|\w+Name|host|hosts|ip|server)$/;
const TYPE_WORD =
  /^(\[\].+|map\[.+|string|int(eger|32|64)?|number|float(32|64)?|bool(ean)?|object|array|map|list|quantity|duration)$/i;
const TYPE_NAME = /^(?:[A-Z][a-z]+){2,}$/;
/** What `sed` is to replace, as in `job_ID_` and `__NAME__`. */
const MARKER = /(?<![A-Z\d_])_{1,2}[A-Z][A-Z_]{1,40}_(?![A-Z\d_])/;
/** A part of a name that spells out what goes there, as in `web-PodTemplateHash`. */
const SPELT_OUT = /(?:^|-)(?:[A-Z][a-z]+){3,}(?:-|$)/;
const CHOICES = /^[\w-]+(?: \| [\w-]+)+$/;
const REMOVED = Symbol('removed');

/** The object with each placeholder filled where any string will do, and removed elsewhere. */
export function fillPlaceholders(object: Fields, schema: Schema): { filled: Fields; placeholders: Path[] } {
  const placeholders: Path[] = [];
  const fill = (written: unknown, here: Schema | undefined, path: Path): unknown => {
    const value = unbraced(written, here);
    if (typeof value === 'string' && isPlaceholder(value, here, path)) {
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
      const isBlank = PLACEHOLDER.test(key) || CHOICES.test(key) || /^(\.\.\.|…)$/.test(key);
      if (isBlank) placeholders.push([...path, key]);
      const filled = isBlank ? REMOVED : fill(child, childSchema(here, key), [...path, key]);
      return filled === REMOVED ? [] : [[key, filled]];
    });
    return Object.fromEntries(entries);
  };
  return { filled: fill(object, schema, []) as Fields, placeholders };
}

/** YAML reads `{name}` as a map. Where no map belongs, it is a placeholder. */
function unbraced(value: unknown, schema: Schema | undefined): unknown {
  const [entry, other] = isFields(value) && schema?.type && schema.type !== 'object' ? Object.entries(value) : [];
  return entry && entry[1] === null && !other ? `<${entry[0]}>` : value;
}

const isText = (schema: Schema | undefined): boolean => !schema?.type || (schema.type === 'string' && !schema.format);

function isPlaceholder(value: string, schema: Schema | undefined, path: Path): boolean {
  if (WHOLE_PLACEHOLDER.test(value)) return true;
  const [key = '', parent = ''] = path.filter((each) => typeof each === 'string').toReversed();
  if (!isText(schema))
    return [PLACEHOLDER, SHOUTED, MARKER, CHOICES].some((mark) => mark.test(value)) || isTypeName(value, schema);
  // Anything goes where there is no schema, and a CRD's own schema is full of type names.
  if (!schema?.type || value.includes('\n') || FREE_TEXT.test(key) || FREE_TEXT.test(parent)) return false;
  if ([PLACEHOLDER, MARKER, CHOICES].some((mark) => mark.test(value)) || (value === 'string' && key !== 'type'))
    return true;
  // An environment variable's name is meant to be in capitals, and some kinds have run-time templates in names.
  const isOwnName = path.length === 2 && parent === 'metadata';
  if (isOwnName && value.includes('-') && SPELT_OUT.test(value)) return true;
  return (isOwnName || (NAME_FIELD.test(key) && key !== 'name') || parent === 'labels') && SHOUTED.test(value);
}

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
