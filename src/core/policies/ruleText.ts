import { sha256Hex } from '../bytes';
import type { PolicyRule } from '../model/policy';
import { visible } from '../text/visible';

/** As an editor shows it. */
export function withoutByteOrderMark(text: string): string {
  return text.replace(/^\ufeff/, '');
}

export function ruleId(fileName: string, text: string): string {
  return sha256Hex(`${fileName}\n${text.replaceAll('\r\n', '\n')}`).slice(0, 32);
}

/** Lines count from 1. */
export function ruleJson({ file, range }: PolicyRule): { file: string; line: number } {
  return { file: file.name, line: range.start.line + 1 };
}

/** Such as `shell.cedar:3`, safe to show. */
export function rulePlace(rule: PolicyRule): string {
  const { file, line } = ruleJson(rule);
  return `${visible(file, 120)}:${line}`;
}
