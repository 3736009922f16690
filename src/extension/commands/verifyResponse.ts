// "Verify Against Response…", from whichever side and whichever menu the user starts.
import * as vscode from 'vscode';
import { readHead } from '../../core/bytes';
import type { Input, MatchAnswer } from '../../protocol';
import { Comparison, type ComparedWith } from '../comparison';
import { withProgress } from '../feedback';
import {
  browse,
  folderOf,
  inputOfDocument,
  inputOfEditor,
  inputOfUri,
  nameOf,
  pathsOf,
  uriOfTab,
} from '../editorInputs';
import type { Services } from '../services';
import { FIRST_RECEIPTS } from '../views/matchPanel';
import type { TimelineTab } from '../views/timelineTab';
import { workspaceFiles } from './findFiles';
import { pickReceipts, pickResponses } from './pickers';
import { sidesOf, type Kind } from './sides';

/** Files that mention a digest are verified each by itself, up to this many. Any more are verified together. */
const SEPARATE_FILES = 8;

export async function verifyFiles(services: Services, uris: vscode.Uri[]): Promise<void> {
  await verifyInputs(services, await Promise.all(uris.map(inputOfUri)));
}

/** The palette and the text editor mean what is on screen, down to the selected row or text. */
export async function verifyActive(services: Services): Promise<void> {
  const { activeTextEditor, tabGroups } = vscode.window;
  const timeline = services.timelines.active;
  if (timeline) return verifyRow(services, timeline, timeline.selectedRow);
  if (activeTextEditor) return verifyInputs(services, [inputOfEditor(activeTextEditor)]);
  const uri = uriOfTab(tabGroups.activeTabGroup.activeTab);
  if (uri) return verifyFiles(services, [uri]);
  const inputs = await browse('files', 'Choose a Receipt, a Response or Both', folderOf([]));
  if (inputs) await verifyInputs(services, inputs);
}

/** Without a row, compares with every receipt in the timeline. */
export async function verifyRow(services: Services, timeline: TimelineTab, row?: string): Promise<void> {
  const { session } = timeline;
  const responses = await pickResponses(session.evidence.inputs);
  if (!responses) return;
  const response = await soleResponse(services, responses);
  if (response) await compare(services, response, { bodies: [timeline], row });
  else await session.add({ responses });
}

export async function verifyFromLens(services: Services, uri: vscode.Uri, row?: string): Promise<void> {
  const inputs = [inputOfDocument(await vscode.workspace.openTextDocument(uri))];
  const responses = await pickResponses(uri.scheme === 'file' ? [{ path: uri.fsPath }] : inputs);
  if (responses) await verifyPair(services, inputs, responses, row);
}

/** Each input may be receipts, a response, a folder or archive, or the text of a digest. */
export async function verifyInputs(services: Services, inputs: Input[]): Promise<void> {
  const digest = digestIn(inputs);
  if (digest) {
    const [response] = (await pickResponses([], { isSingle: true })) ?? [];
    if (response) await compare(services, response, { bodies: [], digest });
    return;
  }
  const { receipts, responses, hasCollection } = sidesOf(inputs, await classifySides(services, inputs));
  const [response] = responses;
  if (!response) {
    const [first] = receipts;
    const picked = await pickResponses(receipts, { mayBeResponse: receipts.length === 1 });
    if (first && picked?.length === 0) await search(services, first);
    else if (picked) await verifyPair(services, receipts, picked);
  } else if (receipts.length > 0) {
    await showPair(services, receipts, responses, responses.length === 1 && !hasCollection ? response : undefined);
  } else if (responses.length === 1 && !hasCollection) {
    await search(services, response);
  } else {
    const picked = await pickReceipts(services.engine, responses, { mayHoldReceipts: hasCollection });
    if (!Array.isArray(picked)) return;
    await services.timelines.open(picked.length === 0 ? { inputs: responses } : { inputs: picked, responses });
  }
}

function digestIn([input, ...others]: Input[]): string | undefined {
  const isDigest = input && others.length === 0 && 'text' in input && /^\s*"?sha256:/i.test(input.text.slice(0, 100));
  return isDigest ? readHead(input.text.replaceAll('"', '')) : undefined;
}

/** A response may be a signed object itself. Among files that all look like receipts, only a digest can tell. */
async function classifySides(services: Services, inputs: Input[]): Promise<Kind[]> {
  const kinds = await classify(services, inputs);
  if (inputs.length < 2 || kinds.some((kind) => kind !== 'receipts')) return kinds;
  const bound = await withProgress('Reading the files', (options) =>
    services.engine.call('findBound', { inputs }, options),
  );
  return bound.map((isBound) => (isBound ? 'other' : 'receipts'));
}

async function verifyPair(services: Services, inputs: Input[], responses: Input[], row?: string): Promise<void> {
  await showPair(services, inputs, responses, await soleResponse(services, responses), row);
}

/** One response gets an answer of its own. Many are shown on the timeline. */
async function showPair(services: Services, inputs: Input[], responses: Input[], sole?: Input, row?: string) {
  if (sole) await compare(services, sole, { bodies: [{ inputs }], row });
  else await services.timelines.open({ inputs, responses }, { row });
}

async function search(services: Services, response: Input): Promise<void> {
  const name = nameOf(response);
  const [own] = pathsOf([response]);
  const open = services.timelines.all;
  const found = await withProgress(`Looking for the receipts that bind ${name}`, async (options) => {
    const paths = (await workspaceFiles(options.signal)).paths.filter((path) => path !== own);
    return services.engine.call(
      'search',
      { response, sessions: open.map(({ session }) => session.id), paths },
      options,
    );
  });
  const files = found.paths.map((path) => ({ path }));
  const bodies = [
    ...open.filter(({ session }) => found.sessions.includes(session.id)),
    ...files.slice(0, SEPARATE_FILES).map((file) => ({ inputs: [file] })),
    ...(files.length > SEPARATE_FILES ? [{ inputs: files.slice(SEPARATE_FILES) }] : []),
  ];
  // Nobody said that the file belongs to any of them, so a mismatch is not shown.
  const binds = ({ result }: MatchAnswer): boolean => result !== 'mismatch' && result !== 'no-digest';
  if (bodies.length > 0 && (await compare(services, response, { bodies }, binds))) return;
  const picked = await pickReceipts(services.engine, [response], {
    title: `Found no receipt that binds ${name}`,
    unsearched: found.unsearched,
  });
  if (!picked) return;
  await compare(
    services,
    response,
    Array.isArray(picked) ? { bodies: [{ inputs: picked }] } : { bodies: [], ...picked },
  );
}

/** Says whether the answer was shown. */
async function compare(
  { engine, matchPanel }: Services,
  response: Input,
  against: ComparedWith,
  isWanted: (answer: MatchAnswer) => boolean = () => true,
): Promise<boolean> {
  const comparison = new Comparison(engine, response, against);
  let isShown = false;
  try {
    const first = await withProgress(`Comparing ${nameOf(response)}`, (options) =>
      comparison.run(FIRST_RECEIPTS, options),
    );
    isShown = isWanted(first.answer);
    if (isShown) matchPanel.show(comparison, first);
    return isShown;
  } finally {
    if (!isShown) comparison.dispose();
  }
}

async function soleResponse(services: Services, responses: Input[]): Promise<Input | undefined> {
  if (responses.length !== 1) return undefined;
  const [kind] = await classify(services, responses);
  return kind === 'collection' ? undefined : responses[0];
}

function classify({ engine }: Services, inputs: Input[]): Promise<Kind[]> {
  return withProgress('Reading the files', (options) => engine.call('classify', { inputs }, options));
}
