// The only code that adds trust. Every way to it passes a dialog that shows what would be trusted.
import * as vscode from 'vscode';
import { plural } from '../../core/text/visible';
import type { TrustEntry, TrustOffer } from '../../protocol';
import { inform, withProgress } from '../feedback';
import { inert } from '../inert';
import type { Services } from '../services';
import type { Session } from '../session';
import { includesSample } from './sample';

/** More entries than fit in a dialog are chosen from a list first. */
const DIALOG_ENTRIES = 4;

const KINDS = {
  key: { one: 'key', many: 'keys', owner: 'Issuer', print: 'Thumbprint' },
  authority: { one: 'timestamp authority', many: 'timestamp authorities', owner: 'Subject', print: 'Fingerprint' },
  header: { one: 'Bitcoin block header', many: 'Bitcoin block headers', owner: 'Block', print: 'Hash' },
};

const FILE_WARNING = 'Trust only what you got from its owner, by a route that the evidence did not take.';
const CARRIED_WARNING =
  'Whoever made this evidence could have made its keys too. ' +
  'Compare each thumbprint with the one that the issuer itself publishes before you trust it.';
const SAMPLE_WARNING =
  'The sample’s private keys are public, so anyone can sign with them. ' +
  'Remove them with “Manage Trust…” when you have finished with the sample.';

export async function trustFromFile(services: Services, title: string, near?: vscode.Uri): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title, defaultUri: near })) ?? [];
  if (!file) return;
  const path = file.fsPath;
  const offer = await withProgress('Reading the file', (options) =>
    services.engine.call('offerTrust', { path }, options),
  );
  if (offer.entries.length === 0) return void inform('This file holds nothing new to trust.');
  await confirm(services, offer, includesSample(services, [{ path }]) ? SAMPLE_WARNING : FILE_WARNING);
}

export async function trustCarriedKeys(services: Services, session: Session): Promise<void> {
  const offer = await withProgress('Finding the keys that signed', (options) =>
    services.engine.call('offerTrust', { session: session.id }, options),
  );
  if (offer.entries.length === 0) return void inform('No untrusted key that came with this evidence signed any of it.');
  const isSample = includesSample(services, session.evidence.inputs);
  await confirm(services, offer, isSample ? `${CARRIED_WARNING}\n\n${SAMPLE_WARNING}` : CARRIED_WARNING);
}

export async function manageTrust(services: Services): Promise<void> {
  const entries = await services.engine.call('listTrust', null);
  if (entries.length === 0) {
    const choice = await inform('You trust no keys, timestamp authorities or block headers yet.', 'Trust Keys…');
    if (choice) await vscode.commands.executeCommand('receiptInspector.trustKeys');
    return;
  }
  const chosen = await choose(entries, `You trust ${countOf(entries)}`, 'Tick what you no longer trust');
  if (chosen.length === 0) return;
  await services.engine.call('removeTrust', { ids: chosen.map(({ id }) => id) });
  void inform(`Removed ${countOf(chosen)}.`);
}

async function confirm({ engine }: Services, { offer, entries }: TrustOffer, warning: string): Promise<void> {
  const narrow = (): Promise<TrustEntry[]> => choose(entries, `Choose from ${countOf(entries)}`, 'Tick what to trust');
  let chosen = entries.length > DIALOG_ENTRIES ? await narrow() : entries;
  while (chosen.length > 0) {
    const listed = chosen.slice(0, DIALOG_ENTRIES).map(describe);
    if (chosen.length > listed.length) listed.push(`And ${chosen.length - listed.length} more that you ticked.`);
    const answer = await vscode.window.showWarningMessage(
      `Trust ${countOf(chosen)}?`,
      { modal: true, detail: [...listed, warning].join('\n\n') },
      ...(chosen.length > 1 ? ['Trust', 'Choose…'] : ['Trust']),
    );
    if (answer === undefined) return;
    if (answer === 'Trust') {
      await engine.call('trust', { offer, ids: chosen.map(({ id }) => id) });
      return void inform(`Trusted ${countOf(chosen)}.`);
    }
    chosen = await narrow();
  }
}

async function choose(entries: TrustEntry[], title: string, placeHolder: string): Promise<TrustEntry[]> {
  const items = entries.map((entry) => ({
    label: inert(entry.label, 200),
    description: inert(entry.description, 200),
    detail: inert(entry.fingerprint),
    entry,
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title,
    placeHolder,
    canPickMany: true,
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  return chosen?.map(({ entry }) => entry) ?? [];
}

function describe({ kind, label, description, fingerprint }: TrustEntry): string {
  const { owner, print } = KINDS[kind];
  return `${owner}: ${inert(label, 200)}\n${inert(description, 200)}\n${print}: ${inert(fingerprint)}`;
}

function countOf(entries: TrustEntry[]): string {
  return Object.entries(KINDS)
    .flatMap(([kind, { one, many }]) => {
      const count = entries.filter((entry) => entry.kind === kind).length;
      return count > 0 ? [plural(count, one, many)] : [];
    })
    .join(' and ');
}
