import type { Result } from '../../model/result/schema.js';

/** The share of word pairs that two texts must have in common. Any two manifests of one kind share some. */
const MIN_SIMILARITY = 0.6;
// These bound the work for one example, so that the whole grows in step with the page.
const MAX_CHARACTERS = 8000;
const MAX_CANDIDATES = 24;
const NEIGHBOURS = 8;

interface Text {
  result: Result;
  /** The position among the examples that are still unpaired. */
  rank: number;
  phrases: Set<string>;
}

/** Pairs [before, after] by similar text, one to one, the most similar first. */
export function pairSimilar(before: readonly Result[], after: readonly Result[]): [Result, Result][] {
  if (before.length === 0 || after.length === 0) return [];
  const olds = before.map(textOf);
  const holders = indexPhrases(olds);
  const matches = after
    .map(textOf)
    .flatMap((next) =>
      candidatesFor(next, olds, holders).map((old) => ({
        old: old.result,
        next: next.result,
        score: similarity(old.phrases, next.phrases),
        moved: Number(old.result.heading !== next.result.heading),
        distance: Math.abs(old.rank - next.rank),
      })),
    )
    .filter(({ score }) => score >= MIN_SIMILARITY)
    .sort((a, b) => b.score - a.score || a.moved - b.moved || a.distance - b.distance);

  const pairs: [Result, Result][] = [];
  const [takenOld, takenNext] = [new Set<Result>(), new Set<Result>()];
  for (const { old, next } of matches) {
    if (takenOld.has(old) || takenNext.has(next)) continue;
    takenOld.add(old);
    takenNext.add(next);
    pairs.push([old, next]);
  }
  return pairs;
}

/** Pairs of words keep a value with its key, and suit a one-line command as well as a manifest. */
function textOf(result: Result, rank: number): Text {
  const words = result.text?.slice(0, MAX_CHARACTERS).match(/\S+/g) ?? [];
  return { result, rank, phrases: new Set(words.map((word, index) => `${words[index - 1] ?? ''} ${word}`)) };
}

function indexPhrases(texts: Text[]): Map<string, Text[]> {
  const holders = new Map<string, Text[]>();
  for (const text of texts) {
    for (const phrase of text.phrases) {
      const list = holders.get(phrase);
      if (list) list.push(text);
      else holders.set(phrase, [text]);
    }
  }
  return holders;
}

/** On a long page: the texts that share the rarest phrases, and those in about the same place. */
function candidatesFor(next: Text, olds: Text[], holders: Map<string, Text[]>): Text[] {
  if (olds.length <= MAX_CANDIDATES + 2 * NEIGHBOURS) return olds;
  const found = new Set<Text>();
  const rarestFirst = [...next.phrases].map((phrase) => holders.get(phrase) ?? []).sort((a, b) => a.length - b.length);
  for (const list of rarestFirst) {
    if (list.length > MAX_CANDIDATES || found.size >= MAX_CANDIDATES) break;
    for (const text of list) found.add(text);
  }
  for (const text of olds.slice(Math.max(0, next.rank - NEIGHBOURS), next.rank + NEIGHBOURS)) found.add(text);
  return [...found];
}

/** Dice's coefficient: 0 for nothing in common, 1 for everything. */
function similarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const phrase of a) if (b.has(phrase)) shared += 1;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}
