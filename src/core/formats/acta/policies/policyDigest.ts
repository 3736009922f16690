// How protect-mcp digests a policy, so that a receipt's `policy_digest` can be recomputed from the files.
import { sha256Hex } from '../../../bytes';
import { rfc8785 } from '../../../json/canonical';
import type { DigestMatch, PolicyFile } from '../../../model/policy';
import { withoutByteOrderMark } from '../../../policies/ruleText';

type Named = Pick<PolicyFile, 'name' | 'text'>;

export function isRecomputable(digest: string | undefined): boolean {
  return /^(sha256:[0-9a-f]{64}|[0-9a-f]{16})$/.test(digest ?? '');
}

export function inNameOrder<File extends Named>(files: readonly File[]): File[] {
  return files.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
}

/** `files` are in name order. */
export function policyDigest(engine: string, files: readonly Named[]): string {
  const listed = files.map(({ name, text }) => ({ name, sha256: sha256Hex(text) }));
  return `sha256:${sha256Hex(rfc8785({ construction: 'acta-policy-digest-v1', engine, files: listed }))}`;
}

export function cedarDigests(files: readonly Named[]): Map<string, DigestMatch> {
  // A checkout on another system converts line ends, which changes the digest and none of the rules.
  const withLineEnds = (end: string): Named[] =>
    files.map(({ name, text }) => ({ name, text: withoutByteOrderMark(text).replace(/\r?\n/g, end) }));
  const digests = new Map<string, DigestMatch>();
  for (const [form, match] of [
    [withLineEnds('\n'), 'line-ends'],
    [withLineEnds('\r\n'), 'line-ends'],
    [files, 'exact'],
  ] as const) {
    digests.set(policyDigest('cedar', form), match);
    const [only, ...others] = form;
    if (only && others.length === 0) digests.set(policyDigest('cedar', [{ ...only, name: 'policy.cedar' }]), match);
    // Before 0.10.
    digests.set(sha256Hex(form.map(({ text }) => text).join('\n\n')).slice(0, 16), 'short');
  }
  return digests;
}
