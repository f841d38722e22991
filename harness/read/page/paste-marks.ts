// What a manifest picks up on its way into a bug report. Lines keep their numbers.

/** Single backticks around several lines, where a fence was meant. */
const BACKTICKED = /^`((?:apiVersion|kind):[^`]*\n[^`]*)`$/gm;

/** A shell prompts once for a whole paste, so only some lines of a heredoc may have its `>`. */
const HEREDOC = /(<<-? ?['"]?(\w{1,40})['"]?.*\n)((?:.*\n){1,500}?> \2$)/gm;

export function withoutPasteMarks(text: string): string {
  return text
    .replace(BACKTICKED, '$1')
    .replace(HEREDOC, (whole, opening: string, _, body: string) =>
      /^[^>]/m.test(body) ? opening + body.replace(/^> /gm, '') : whole,
    );
}
