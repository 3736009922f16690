// The only code that adds trust. Every way to it passes a dialog that shows what would be trusted.
import * as vscode from 'vscode';
import { readHead } from '../../core/bytes';
import type { OfferedEntry, TrustOffer } from '../../protocol';
import { inform, reportingErrors, withProgress } from '../feedback';
import { inert } from '../inert';
import type { Services } from '../services';
import type { SessionHandle } from '../sessionHandle';
import { openSample } from './sample';
import { askToTrust, chooseEntries, chooseIssuers, countOf } from './trustDialogs';

const FILE_TITLES = { keys: 'Trust Keys from a File', time: 'Trust a Timestamp Authority or Bitcoin Headers' };

const FILE_WARNING = 'Trust only what you got from its owner, by a route that the evidence did not take.';
const CARRIED_WARNING =
  'Whoever made this evidence could have made its keys too. ' +
  'Compare each thumbprint with the one that the issuer itself publishes before you trust it.';
const THUMBPRINT_WARNING =
  'The thumbprint matches. Trust the key only if you got the thumbprint from its issuer, and not from this evidence.';
const SAMPLE_WARNING =
  'The sample’s private keys are public, so anyone can sign with them. They will count in this timeline only.';
const PARTIAL_WARNING = 'This file is one page of a longer directory. Trust the other pages too if a key is missing.';

export async function trustFromFile(
  services: Services,
  wanted: keyof typeof FILE_TITLES,
  near?: vscode.Uri,
  session?: SessionHandle,
): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: FILE_TITLES[wanted], defaultUri: near })) ?? [];
  if (!file) return;
  const request = { path: file.fsPath, wanted, session: session?.isLive ? session.id : undefined };
  const offer = await withProgress('Reading the file', (options) =>
    services.engine.call('offerTrust', request, options),
  );
  const entries = await chooseIssuers(offer);
  const warning = offer.isPartial ? `${PARTIAL_WARNING}\n\n${FILE_WARNING}` : FILE_WARNING;
  if (entries.length > 0) await confirm(services, { ...offer, entries }, warning, session);
}

export async function trustCarriedKeys(services: Services, session: SessionHandle): Promise<void> {
  const offer = await offerCarried(services, session);
  if (offer.entries.length === 0) return void inform('No untrusted key that came with this evidence signed any of it.');
  const entries = offer.isInSample ? offer.entries : await chooseIssuers(offer);
  if (entries.length > 0) await confirm(services, { ...offer, entries }, CARRIED_WARNING, session);
}

/** Spares the user comparing 64 digits by eye. */
export async function trustThumbprint(services: Services, session: SessionHandle): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Trust a Key by Its Thumbprint',
    prompt: 'Paste the thumbprint that the issuer itself publishes.',
    placeHolder: 'sha256:…',
    ignoreFocusOut: true,
    validateInput: (text) =>
      !text || readHead(text)
        ? undefined
        : 'Enter the whole thumbprint: 64 hexadecimal digits, with or without “sha256:”.',
  });
  const digest = readHead(typed ?? '');
  if (!digest) return;
  const isIt = ({ fingerprint }: { fingerprint: string }): boolean => fingerprint === `sha256:${digest}`;
  const offer = await offerCarried(services, session);
  const entries = offer.entries.filter(isIt);
  if (entries.length > 0) return confirm(services, { ...offer, entries }, THUMBPRINT_WARNING, session);
  const isTrusted = session.overview.signers.some(
    ({ thumbprint, trusted }) => trusted && isIt({ fingerprint: thumbprint }),
  );
  if (isTrusted) return void inform('You already trust this key.');
  void vscode.window.showWarningMessage('No key that can be trusted here has this thumbprint, so nothing was trusted.');
}

export async function manageTrust(services: Services): Promise<void> {
  const entries = await services.engine.call('listTrust', null);
  if (entries.length === 0) return offerToTrust('You trust no keys, timestamp authorities or block headers yet.');
  const chosen = await chooseEntries(entries, `You trust ${countOf(entries)}`, 'Tick what you no longer trust');
  if (chosen.length === 0) return;
  await services.engine.call('removeTrust', { ids: chosen.map(({ id }) => id) });
  void inform(`Removed ${countOf(chosen)}.`);
}

export async function nameIssuer({ engine }: Services, id?: string): Promise<void> {
  const issuers = await engine.call('listIssuers', null);
  if (issuers.length === 0) return offerToTrust('Only an issuer whose key you trust can be given a name.');
  const items = issuers.map((issuer) => ({
    label: inert(issuer.id, 200),
    description: inert(issuer.name ?? ''),
    issuer,
  }));
  const issuer =
    issuers.find((each) => each.id === id || issuers.length === 1) ??
    (await vscode.window.showQuickPick(items, { title: 'Name an Issuer', matchOnDescription: true }))?.issuer;
  if (!issuer) return;
  const name = await vscode.window.showInputBox({
    title: 'Name an Issuer',
    prompt: `Shown beside ${inert(issuer.id, 200)} wherever a key that you trust has signed. Leave it empty for no name.`,
    value: issuer.name,
    ignoreFocusOut: true,
  });
  if (name !== undefined) await engine.call('nameIssuer', { id: issuer.id, name: name.trim() });
}

async function offerToTrust(message: string): Promise<void> {
  if (await inform(message, 'Trust Keys…')) await vscode.commands.executeCommand('receiptInspector.trustKeys');
}

function offerCarried({ engine }: Services, { id }: SessionHandle): Promise<TrustOffer> {
  return withProgress('Finding the keys that signed', (options) => engine.call('offerTrust', { session: id }, options));
}

async function confirm(services: Services, offer: TrustOffer, warning: string, session?: SessionHandle): Promise<void> {
  const refused = offer.entries.filter(({ isSample }) => isSample && !offer.isInSample);
  const allowed = offer.entries.filter(({ isSample }) => !isSample || offer.isInSample);
  const entries = allowed.filter(({ novelty }) => novelty !== 'none');
  if (refused.length > 0) refuseSample(services, refused);
  if (entries.length === 0) {
    if (allowed.length > 0)
      void inform(
        `You already trust ${countOf(allowed).replace(/^1 /, 'this ').replace(/^\d/, 'these $&')}.${idleNote(allowed)}`,
      );
    return;
  }
  const chosen = await askToTrust(entries, entries.every(({ isSample }) => isSample) ? SAMPLE_WARNING : warning);
  if (chosen.length === 0) return;
  const [forSample, forGood] = [chosen.filter(({ isSample }) => isSample), chosen.filter(({ isSample }) => !isSample)];
  if (forSample.length > 0) await session?.add({ sampleTrust: forSample.map(({ id }) => id) });
  if (forGood.length === 0) return;
  await services.engine.call('trust', { offer: offer.offer, ids: forGood.map(({ id }) => id) });
  const key = forGood.find(({ kind }) => kind === 'key');
  void reportingErrors(async () => {
    const message = `Trusted ${countOf(forGood)}.${idleNote(allowed.filter((entry) => entry.novelty === 'none' || chosen.includes(entry)))}`;
    if (await inform(message, ...(key ? ['Name the Issuer…'] : [])))
      await nameIssuer(services, key?.issuer ?? key?.fingerprint);
  });
}

function refuseSample(services: Services, refused: OfferedEntry[]): void {
  const message = `The sample’s ${countOf(refused)} cannot be trusted here. Anyone can sign as the sample, so it turns green in its own timeline only.`;
  void reportingErrors(async () => {
    if (await vscode.window.showWarningMessage(message, 'Open Sample')) await openSample(services);
  });
}

/** Tells why the verdict did not change. */
function idleNote(entries: OfferedEntry[]): string {
  const keys = entries.filter(({ kind }) => kind === 'key');
  if (keys.length === 0 || keys.some(({ hasSigned }) => hasSigned !== false)) return '';
  return keys.length === 1 ? ' It signed nothing in this timeline.' : ' None of them signed anything in this timeline.';
}
