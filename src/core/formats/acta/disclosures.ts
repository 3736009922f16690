import { anyDigest, sha256Hex } from '../../bytes';
import { AS_WRITTEN, rfc8785, writeJson } from '../../json/canonical';
import { parseJson, type JsonDocument } from '../../json/parse';
import { isObject, itemsOf, membersOf, textOf, textsOf, type Json, type JsonObject } from '../../json/value';
import { findAmbiguousValue, keepsItsDigits } from '../common/ambiguity';
import type { Disclosure } from '../../model/receipt';
import { unpackReason } from './call';

/** The hook server's `input_hash` is over unsorted JSON, so its `input_digest`, which is over sorted members, comes first. */
export function argumentsDigestIn({ enrichment, payload_digest, action_readback }: JsonObject): string | undefined {
  const { input_hash, hash } = membersOf(payload_digest);
  return anyDigest(membersOf(enrichment).input_digest ?? input_hash ?? hash ?? membersOf(action_readback).payload_hash);
}

/** The Merkle root and the per-field commitments that a receipt signs. */
export function commitmentsIn(body: JsonObject, { text, hasEscapes }: JsonDocument): string[] | undefined {
  const root = anyDigest(body.committed_fields_root);
  const found = root ? [root] : [];
  if (text.includes('"_redacted"') || (hasEscapes && text.includes('\\u00'))) addFieldCommitments(body, '', found);
  return found.length > 0 ? [...new Set(found)] : undefined;
}

const MAX_PATH = 1024;

/** `prefix` is the dotted path to `value`. A witness may name a field by its path or by its last name. */
function addFieldCommitments(value: Json | undefined, prefix: string, found: string[]): void {
  if (prefix.length > MAX_PATH || !(isObject(value) || Array.isArray(value))) return;
  for (const [name, field] of Object.entries(membersOf(membersOf(membersOf(value)._redacted).fields))) {
    const digest = anyDigest(membersOf(field).commitment);
    if (digest) found.push(digest, underName(digest, name), ...(prefix ? [underName(digest, prefix + name)] : []));
  }
  for (const [name, child] of Object.entries(value)) addFieldCommitments(child, `${prefix}${name}.`, found);
}

/** The commitment leaves the field's name out, so a witness could otherwise pass one field off as another. */
function underName(digest: string, name: string): string {
  return `${digest} ${name}`;
}

export function withDisclosures(body: JsonObject, disclosures: readonly Disclosure[] = []): JsonObject {
  const fields = disclosures.filter(({ kind }) => kind === 'fields');
  return { ...Object.fromEntries(fields.map(({ name, value }) => [name, parseJson(value).value])), ...body };
}

/** A line of a calls log, an event that was sent to the hook server, a selective disclosure or a witness. */
export function readDisclosures(record: JsonObject, document: JsonDocument): Disclosure[] | undefined {
  const isHookEvent = textOf(record.hook_event_name) !== undefined;
  const [{ disclosures }, input] = [record, isHookEvent ? record.tool_input : record.input];
  if (input === undefined && disclosures === undefined) return isHookEvent ? [] : undefined;
  // Values that canonical form would change can open nothing.
  const isAmbiguous = document.hasDuplicates || findAmbiguousValue(document, record, [], keepsItsDigits) !== undefined;
  const digestOf = (work: () => string): string => (isAmbiguous ? '' : work());
  const written = (value: Json | undefined): string => writeJson(value ?? null, AS_WRITTEN);
  if (input !== undefined && (isHookEvent || (textOf(record.tool) && 'request_id' in record))) {
    return [{ kind: 'arguments', digest: digestOf(() => sha256Hex(rfc8785(input))), name: '', value: written(input) }];
  }
  if (record.type === 'scopeblind.selective_disclosure.v0') {
    return itemsOf(disclosures)
      .map(membersOf)
      .map((field) => ({
        kind: 'fields',
        digest: digestOf(() => merkleRootFrom(field)),
        claims: anyDigest(field.parent_receipt_hash ?? record.parent_receipt_hash),
        isAmbiguous,
        name: textOf(field.name) ?? '',
        value: written(field.value),
        call: callPartIn(field),
      }));
  }
  const witnessed = Object.entries(membersOf(disclosures)).map(([name, field]) => ({ field: membersOf(field), name }));
  if (witnessed.length === 0 || !witnessed.every(({ field }) => textOf(field.salt))) return undefined;
  return witnessed.map(({ name, field }) => ({
    kind: 'fields',
    digest: digestOf(() =>
      underName(sha256Hex(`${textOf(field.salt)}:${JSON.stringify(field.plaintext ?? null)}`), name),
    ),
    claims: anyDigest(field.expected_commitment),
    isAmbiguous,
    name,
    value: written(field.plaintext),
  }));
}

function callPartIn({ name, value }: JsonObject): Disclosure['call'] {
  const text = textOf(value);
  if (text && (name === 'tool' || name === 'tool_name')) return { title: text };
  return text && (name === 'reason' || name === 'reason_code') ? { reason: unpackReason(text) ?? text } : undefined;
}

/** RFC 9162, section 2.1.3.2. Empty if the proof does not fit the tree. */
function merkleRootFrom({ name, salt, value, proof }: JsonObject): string {
  const { index, treeSize, siblings } = membersOf(proof);
  if (typeof index !== 'number' || typeof treeSize !== 'number' || !(index >= 0 && index < treeSize)) return '';
  const hash = (...parts: Buffer[]): Buffer => Buffer.from(sha256Hex(Buffer.concat(parts)), 'hex');
  let node = hash(Buffer.of(0), Buffer.from(rfc8785({ name, salt, value })));
  let [position, last] = [index, treeSize - 1];
  for (const sibling of textsOf(siblings).map((hex) => Buffer.from(hex, 'hex'))) {
    if (last === 0 || sibling.length !== 32) return '';
    const isRightChild = position % 2 === 1 || position === last;
    node = isRightChild ? hash(Buffer.of(1), sibling, node) : hash(Buffer.of(1), node, sibling);
    while (isRightChild && position % 2 === 0 && position > 0) [position, last] = [position >>> 1, last >>> 1];
    [position, last] = [position >>> 1, last >>> 1];
  }
  return last === 0 ? node.toString('hex') : '';
}
