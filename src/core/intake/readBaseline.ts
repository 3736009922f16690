import { anyDigest } from '../bytes';
import { tryParseJson } from '../json/parse';
import { itemsOf, membersOf, textOf, textsOf, type Json, type JsonObject } from '../json/value';
import { InputError, LIMITS } from '../limits';
import type { Baseline, KnownChain } from '../model/baseline';
import { unchecked, type Check } from '../model/verdict';
import type { Pace } from '../pace';
import { scanSections } from '../sources/scan';
import { causeOf, type Source } from '../sources/source';
import { readWrapper } from '../sources/wrapper';
import { labelOf, type Input, type Opener } from './inputs';

const NOT_A_REPORT = 'it is not a JSON report of Receipt Inspector';

/** A report that cannot be used gives a check, since a comparison that the user asked for must not lapse unseen. */
export async function openBaseline(
  input: Input | undefined,
  opener: Opener,
  pace: Pace,
): Promise<{ baseline?: Baseline; unusable: Check[] }> {
  if (!input) return { unusable: [] };
  try {
    const { source, members } = await opener.open(input, pace);
    if (!source || members) throw new InputError(NOT_A_REPORT);
    return { baseline: await readBaseline(source, labelOf(input), pace), unusable: [] };
  } catch (error) {
    const message = `${labelOf(input)} cannot be used as the earlier report: ${causeOf(error)}.`;
    return { unusable: [unchecked('baseline_file', message)] };
  }
}

/** Reads a JSON report, or the output of `verify --json`, without its long list of receipts. */
async function readBaseline(source: Source, label: string, pace: Pace): Promise<Baseline> {
  const [section, ...others] = await scanSections(source, pace);
  const wrapper = others.length === 0 ? section?.wrapper : undefined;
  if (wrapper && section?.damagedAt !== undefined) throw new InputError('it is cut short or damaged');
  const size = wrapper ? wrapper.before.end + wrapper.after.end - wrapper.after.start : Infinity;
  const document =
    wrapper && size <= LIMITS.documentBytes ? tryParseJson(readWrapper(source, wrapper)?.text) : undefined;
  const report = membersOf(document?.hasDuplicates ? undefined : document?.value);
  const { verdict, chains, idleChains, signers, agents, policies } = report;
  if (typeof verdict !== 'string' || !Array.isArray(chains) || !Array.isArray(signers))
    throw new InputError(NOT_A_REPORT);
  return {
    source,
    label,
    generatedAt: textOf(report.generatedAt),
    verdict,
    chains: [...chains, ...itemsOf(idleChains)].map(membersOf).map(readChain),
    cast: {
      keys: signers.flatMap((signer) => textOf(membersOf(signer).thumbprint) ?? []),
      agents: listIn(agents),
      policies: listIn(policies),
    },
  };
}

const listIn = (value: Json | undefined) => (Array.isArray(value) ? textsOf(value) : undefined);
const countIn = (value: Json | undefined) => (Number.isSafeInteger(value) ? (value as number) : undefined);

function readChain(chain: JsonObject): KnownChain {
  const [name, length, head] = [textOf(chain.name), countIn(chain.length), anyDigest(chain.head)];
  if (name === undefined || length === undefined || head === undefined)
    throw new InputError('one of its chains lacks a name, a length or a head');
  return {
    name,
    length,
    firstSeq: countIn(chain.firstSeq),
    lastSeq: countIn(chain.lastSeq),
    head,
    fromStart: chain.fromStart === true,
    format: textOf(chain.format),
    chainId: textOf(chain.chainId),
    keys: listIn(chain.keys),
    firstHash: anyDigest(chain.firstHash),
    headAliases: listIn(chain.headAliases),
    lastTime: textOf(chain.lastTime),
  };
}
