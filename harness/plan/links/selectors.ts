// Label selectors, as far as planning needs them to know which of a page's objects are meant.
import { at, type Fields, fieldsAt, listAt, type Path, stringAt } from '../../base/json.js';

/** One requirement of a selector. */
export interface Term {
  key: string;
  operator: string;
  values: string[];
  path: Path;
}

/** The terms of a plain map of labels at `path`, as a Service has. */
export function termsOfMap(object: Fields, path: Path): Term[] {
  return Object.entries(fieldsAt(object, ...path)).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [String(value)],
    path: [...path, key],
  }));
}

/** The terms of the LabelSelector at `path`. */
export function termsOf(object: Fields, path: Path): Term[] {
  const expressions = listAt(object, ...path, 'matchExpressions').map((expression, index) => ({
    key: stringAt(expression, 'key') ?? '',
    operator: stringAt(expression, 'operator') ?? '',
    values: listAt(expression, 'values').map(String),
    path: [...path, 'matchExpressions', index],
  }));
  return [...termsOfMap(object, [...path, 'matchLabels']), ...expressions];
}

export function holds({ key, operator, values }: Term, labels: Fields): boolean {
  const value = at(labels, key);
  if (operator.includes('Exist')) return (value !== undefined) === (operator === 'Exists');
  return (value !== undefined && values.includes(String(value))) === (operator === 'In');
}

/** As `kubectl get -l` takes it. */
export function selectorText(terms: Term[]): string {
  const text = ({ key, operator, values }: Term): string => {
    if (values.length === 0) return operator === 'Exists' ? key : `!${key}`;
    return operator === 'In' && values.length === 1
      ? `${key}=${values[0]}`
      : `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  };
  return terms.map(text).join(',');
}

/** For a message. */
export function labelsText(labels: Fields): string {
  const pairs = Object.entries(labels).map((entry) => entry.join('='));
  return pairs.length > 0 ? `\`${pairs.join(',')}\`` : 'no labels';
}
