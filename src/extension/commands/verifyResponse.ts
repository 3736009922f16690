// "Verify Against Response…", from whichever side and whichever menu the user starts.
import * as vscode from 'vscode';
import type { CallOptions } from '../../peer';
import type { Evidence, Input, MatchAnswer } from '../../protocol';
import { withProgress } from '../feedback';
import { browse, folderOf, inputOfDocument, inputOfEditor, inputOfUri, nameOf, pathsOf, uriOfTab } from '../inputs';
import type { Services } from '../services';
import { Session } from '../session';
import type { Comparison } from '../views/matchPanel';
import type { Timeline } from '../views/timeline';
import { workspaceFiles } from './candidates';
import { pickReceipts, pickResponses } from './pickers';
import { sidesOf, type Kind } from './sides';

/** The Explorer means the files as they are saved. */
export async function verifyFiles(services: Services, uris: vscode.Uri[]): Promise<void> {
  await verify(services, await Promise.all(uris.map(inputOfUri)));
}

/** The palette and the text editor mean what is on screen. */
export async function verifyActive(services: Services): Promise<void> {
  const { activeTextEditor, tabGroups } = vscode.window;
  const timeline = services.timelines.active;
  if (timeline) return verifyRow(services, timeline);
  if (activeTextEditor) return verify(services, [inputOfEditor(activeTextEditor)]);
  const uri = uriOfTab(tabGroups.activeTabGroup.activeTab);
  if (uri) return verifyFiles(services, [uri]);
  const inputs = await browse('files', 'Choose a Receipt, a Response or Both', folderOf([]));
  if (inputs) await verify(services, inputs);
}

/** Without a row, compares with every receipt in the timeline. */
export async function verifyRow(services: Services, { session }: Timeline, row?: string): Promise<void> {
  const responses = await pickResponses(session.evidence.inputs);
  if (!responses) return;
  const response = await soleResponse(services, responses);
  if (!response) return session.add({ inputs: [], responses });
  await compare(services, {
    response,
    run: (options) =>
      session.isLive
        ? services.engine.call('match', { response, against: { session: session.id, row } }, options)
        : matchUnopened(services, session.evidence, response, row, options),
  });
}

export async function verifyFromLens(services: Services, uri: vscode.Uri, row?: string): Promise<void> {
  const inputs = [inputOfDocument(await vscode.workspace.openTextDocument(uri))];
  const responses = await pickResponses(uri.scheme === 'file' ? [{ path: uri.fsPath }] : inputs);
  if (responses) await verifyPair(services, inputs, responses, row);
}

async function verify(services: Services, inputs: Input[]): Promise<void> {
  const { receipts, responses, hasCollection } = sidesOf(inputs, await classify(services, inputs));
  const [response] = responses;
  if (!response) {
    const picked = await pickResponses(receipts);
    if (picked) await verifyPair(services, receipts, picked);
  } else if (receipts.length > 0) {
    await verifyPair(services, receipts, responses);
  } else if (responses.length === 1 && !hasCollection) {
    await search(services, response);
  } else {
    const picked = await pickReceipts(services.engine, responses, { mayHoldReceipts: hasCollection });
    if (picked?.length === 0) await services.timelines.open({ inputs: responses });
    else if (picked) await verifyPair(services, picked, responses);
  }
}

/** One response gets an answer of its own. Many are shown on the timeline. */
async function verifyPair(services: Services, inputs: Input[], responses: Input[], row?: string): Promise<void> {
  const response = await soleResponse(services, responses);
  if (!response) return services.timelines.open({ inputs, responses }, { row });
  await compare(services, {
    response,
    run: (options) =>
      row === undefined
        ? services.engine.call('match', { response, against: { inputs } }, options)
        : matchUnopened(services, { inputs }, response, row, options),
  });
}

async function search(services: Services, response: Input): Promise<void> {
  const [own] = pathsOf([response]);
  const name = nameOf(response);
  let paths: string[] = [];
  const run: Comparison['run'] = (options) => services.engine.call('search', { response, paths }, options);
  const answer = await withProgress(`Looking for the receipts that bind ${name}`, async (options) => {
    paths = (await workspaceFiles(options.signal)).paths.filter((path) => path !== own);
    return run(options);
  });
  if (answer.result !== 'mismatch' && answer.result !== 'no-digest') {
    return services.matchPanel.show({ response, run }, answer);
  }
  const receipts = await pickReceipts(services.engine, [response], { title: `Found no receipt that binds ${name}` });
  if (receipts) await verifyPair(services, receipts, [response]);
}

async function compare({ matchPanel }: Services, comparison: Comparison): Promise<void> {
  matchPanel.show(comparison, await withProgress(`Comparing ${nameOf(comparison.response)}`, comparison.run));
}

/** A row has meaning only in a session, so one is opened for as long as the comparison takes. */
async function matchUnopened(
  { engine }: Services,
  { inputs }: Evidence,
  response: Input,
  row: string | undefined,
  options: CallOptions,
): Promise<MatchAnswer> {
  const session = new Session(engine, { inputs });
  try {
    void session.open();
    return await engine.call('match', { response, against: { session: session.id, row } }, options);
  } finally {
    session.dispose();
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
