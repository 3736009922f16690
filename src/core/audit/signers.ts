import { groupBy, uniqueBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { formatCount, plural } from '../text/visible';
import { signerNameOf } from '../timeline/traits';
import type { Signer } from '../verify/signer';
import type { AuditAnswer, AuditStatement } from './sheet';
import type { Tally } from './tallies';
import { figure, firstStatements, nameWord, say, totalOf, warn } from './words';

export function whoSigned({ entries, sealers }: Inspection, tallies: readonly Tally[]): AuditAnswer {
  const callsOf = (standing: Tally['standing']) => tallies.find((tally) => tally.standing === standing)?.calls ?? [];
  const calls = groupBy(callsOf('signed'), (row) => row.signer);
  const used = new Set<Signer | undefined>(sealers);
  for (const { signer } of entries) used.add(signer);
  const nameOf = (signer: Signer | undefined) => signer?.key && signerNameOf(signer.key);
  const seals = groupBy(sealers, nameOf);
  const issuers = [...groupBy(used, nameOf)].map(([name, signers]) => {
    const keys = uniqueBy(signers, (signer) => signer?.key?.thumbprint);
    return { name, keys: keys.length, untrusted: keys.filter((signer) => !signer?.isTrusted).length };
  });
  issuers.sort((a, b) => Math.sign(b.untrusted) - Math.sign(a.untrusted));

  const statements = firstStatements(issuers, 4, 'signer', ({ name, keys, untrusted }): AuditStatement => {
    const [signed, sealed] = [totalOf(calls.get(name)), seals.get(name)?.length];
    const where = { kind: 'call', standing: 'signed', signer: name } as const;
    const trust =
      untrusted === 0
        ? ' that you trust.'
        : `${untrusted < keys ? `, of which ${formatCount(untrusted)}` : ' that'} came with the evidence. Anyone could have made such a key.`;
    return (untrusted > 0 ? warn : say)(
      nameWord(name, 'An unnamed issuer'),
      ...(signed ? [' signed ', figure(signed, { where }, 'call')] : sealed ? [] : [' signed']),
      sealed ? `${signed ? ' and' : ''} sealed ${plural(sealed, 'pack')}` : '',
      `, under ${plural(keys, 'key')}${trust}`,
    );
  });
  const tell = (standing: Tally['standing'], tone: AuditStatement['tone'], words: string): AuditStatement[] => {
    const count = totalOf(callsOf(standing));
    return count > 0
      ? [{ tone, words: [words, figure(count, { where: { kind: 'call', standing } }, 'call'), '.'] }]
      : [];
  };
  return {
    id: 'signers',
    question: 'Who signed?',
    statements: [
      ...tell('doubtful', 'bad', 'Receipts that are invalid or could not be verified tell of '),
      ...(statements.length > 0 ? statements : [say('No signature here holds under a known key.')]),
      ...tell('unsigned', 'warning', 'Nobody signed the outcome of '),
    ],
  };
}
