// What marks a line of a block as typed, or as printed.

const PROMPTS = [
  String.raw`(?:\[[^\]]{1,80}\]|[\w.-]{1,40}@[\w.-]{1,80}(?:[: ]\S{1,80}?)?|[~/][\w./~-]{0,80}|(?:ba|z)?sh-[\d.]{1,8}) ?[$#%]`,
  String.raw`➜ +\S{1,80}(?: git:\(\S{1,80}\))?(?: ✗)?(?= +(?:kubectl|k|cat|cd) )`,
  '[$%❯➜λ>]',
  String.raw`(?:PS|[A-Z]:\\)[^>]{0,80}>`,
];
export const PROMPT = new RegExp(
  String.raw`^\s*(?:\([\w.-]{1,40}\) )?(?:${PROMPTS.join('|')})\s+(?=\S)|^\s*\$(?=kubectl )`,
);
/** "#" is root's prompt, and not a comment, when the heredoc after it is not commented out. */
export const ROOT_HEREDOC = /^\s*# (?=(?:cat|kubectl|tee)\b.{0,200}<<)/;
export const ROOT_COMMAND = /^\s*# ?(?=(?:kubectl|helm) [-a-z])/;
/** A table's header, or what kubectl says of an object that it has changed. */
const PLAIN_OUTPUT =
  /^\s*(?:NAME(?:SPACE)? +[A-Z][A-Z\d /()_.-]*$|[a-z][\w.-]*\/\S+ (?:created|configured|unchanged)\s*$)/;

export const hasPrompt = (line: string): boolean => PROMPT.test(line) || ROOT_COMMAND.test(line);

export const isPlainOutput = (line: string): boolean => PLAIN_OUTPUT.test(line);
