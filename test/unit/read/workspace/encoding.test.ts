import { expect, it } from 'vitest';
import { examplesIn, fence, found, summaryOf, yaml } from '../reader/read.js';

const PAGE = `# 队列 큐\n\n${'这是一个很长的说明文字'.repeat(20)}\n\n${fence('yaml', yaml())}${fence('sh', 'kubectl apply \\\n  -f 예제.yaml')}`;
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

it.each<[string, (text: string) => Buffer]>([
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['a byte order mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16LE and CRLF', (text) => utf16(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16BE', (text) => utf16(`\uFEFF${text}`).swap16()],
])('files saved with %s read the same', (_, save) => {
  const examples = examplesIn(save(PAGE), { 'docs/예제.yaml': save(yaml('file')) });
  expect(examples.map(summaryOf)).toEqual(['5 show web', '12 apply file']);
  expect(examples[0]?.heading).toBe('队列 큐');
});

it('reads the examples of a page in a legacy encoding', () => {
  expect(found(Buffer.from(`# Café\n${fence('yaml', yaml())}`, 'latin1'))).toEqual(['2 show web']);
});

it('names the cause when a page or a file is not text', () => {
  const utf32 = Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]);
  for (const bytes of [utf32, utf16(PAGE), utf16(PAGE).swap16()]) {
    expect(() => found(bytes)).toThrow(/NUL bytes.*UTF-16.*byte order mark/s);
  }
  expect(found(fence('sh', 'kubectl apply -f a.yaml'), { 'a.yaml': utf32 })).toEqual(['2 file-unreadable at 2:1']);
});
