// Version 1: an action record, signed by its hash.
import { sha256Hex } from '../../bytes';
import { isObject, membersOf, omit, textOf, type JsonObject } from '../../json/value';
import type { ChainLink, Receipt } from '../../model/receipt';
import { note, pass, unchecked } from '../../model/verdict';
import { actionCall, explainAction, queryOf, redactionsIn } from './actionStory';
import { escapeAsGo, respellAsGo, toGoForm } from './goForm';
import { checkPosition, readControl, readLink } from './position';
import {
  findAmbiguity,
  FORMAT_ID,
  hexKeyOf,
  integerOf,
  signatureOf,
  stringOf,
  unknownVersion,
  unlistedMember,
  type Site,
} from './signing';
import { sourceOf, withoutLayout } from './sourceText';
import type { Trail } from './trail';
import { parseTime } from '../../time';

const ENVELOPE = ['version', 'action_record', 'signature', 'signer_key', 'ext'];
const WELL_FORMED = pass('structure', 'It is a Pipelock action receipt, of version 1.');
const RESPELLED = note(
  'chain',
  'Its link holds once the ext of the receipt before it has Pipelock’s own escapes again.',
);

/** `written` is the whole receipt as Pipelock writes it. It is absent if that would leave a member out. */
export function readActionReceipt(receipt: JsonObject, site: Site): Receipt & { written?: string } {
  const { document, base } = site;
  const action = membersOf(receipt.action_record);
  const path = [...base, 'action_record'];
  const { text, unlisted } = toGoForm(action, 'action_record', document.hasEscapes);
  const stray = Object.keys(receipt).find((name) => !ENVELOPE.includes(name));
  const outside = unlisted
    ? unlistedMember([...path, ...unlisted])
    : stray === undefined
      ? undefined
      : unlistedMember([...base, stray]);
  const unreadable =
    findAmbiguity(site, action, 'action_record') ??
    (integerOf(receipt.version) === 1 ? undefined : unknownVersion(receipt.version, [...base, 'version']));
  const doubt =
    outside ?? (integerOf(action.version) === 1 ? undefined : unknownVersion(action.version, [...path, 'version']));
  const [written = '', respelled] = writeWhole(receipt, text, site);
  const identity = sha256Hex(unreadable ? document.text : text);
  const key = hexKeyOf(receipt.signer_key);
  const transition = isObject(action.key_transition) ? action.key_transition : undefined;
  const link: ChainLink = {
    ...readLink('v1', action, { hash: sha256Hex(written), key, path, session: site.session }),
    aliases: respelled ? [{ hash: sha256Hex(respelled), check: RESPELLED }] : undefined,
    restartsCount: transition && true,
  };
  const extra: Trail = {
    kind: 'v1',
    key,
    verdict: textOf(action.verdict),
    run: textOf(action.run_nonce),
    control: readControl(action),
    tail: transition && {
      key: stringOf(transition.prior_signer_key).toLowerCase(),
      seq: integerOf(transition.prior_chain_seq),
      hash: stringOf(transition.prior_chain_hash),
    },
  };
  const checks = [doubt ?? WELL_FORMED, ...checkPosition(action, path)];
  if (!key) checks.push(unchecked('structure', 'Its signer_key is not a public key in hex.', [...base, 'signer_key']));
  const isSigned = receipt.signature != null && receipt.signature !== '';
  return {
    facts: {
      format: FORMAT_ID,
      signing: isSigned ? 'signed' : 'none',
      identity,
      issuedAt: parseTime(action.timestamp),
      call: actionCall(action, key),
      link,
      receiptId: textOf(action.action_id),
      glimpse: queryOf(action),
      marks: redactionsIn(action),
      extra,
    },
    signature:
      isSigned && !unreadable
        ? signatureOf(receipt.signature, Buffer.from(identity, 'hex'), key, [...base, 'signature'])
        : undefined,
    // A member beside the action record cannot be why its signature fails.
    blocker: unreadable ?? (unlisted || integerOf(action.version) !== 1 ? doubt : undefined),
    checks,
    signed: action,
    unsigned: omit(receipt, ['action_record']),
    explain: () => explainAction(action),
    written: outside || unreadable ? undefined : written,
  };
}

/** What the next link covers. The second form undoes a re-saving that changed the escapes in `ext`. */
function writeWhole(receipt: JsonObject, action: string, { document, base }: Site): string[] {
  const { signature, signer_key, ext } = receipt;
  const head = `{"version":1,"action_record":${action},"signature":${respellAsGo(signature ?? '')},"signer_key":${respellAsGo(signer_key ?? '')}`;
  if (ext === undefined) return [`${head}}`];
  const source = [...base, 'ext'].reduce<string>((json, name) => sourceOf(json, String(name)), document.text);
  const spellings = new Set([escapeAsGo(withoutLayout(source)), respellAsGo(ext)]);
  return [...spellings].map((spelling) => `${head},"ext":${spelling}}`);
}
