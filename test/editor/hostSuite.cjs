// Runs inside the extension host, of code-server or of desktop VS Code, on a copy of the sample folder.
const assert = require('node:assert/strict');
const { setTimeout: delay } = require('node:timers/promises');
const vscode = require('vscode');

const { commands, languages, window, workspace } = vscode;
const PATIENCE = 60_000;

const file = (...path) => vscode.Uri.joinPath(workspace.workspaceFolders[0].uri, ...path);
const activeTab = () => window.tabGroups.activeTabGroup.activeTab;
const tabLabels = () => window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));
const problemsOf = ({ uri }) => languages.getDiagnostics(uri).filter(({ source }) => source === 'Receipt Inspector');
const errorsOf = (document) => problemsOf(document).filter((one) => one.severity === vscode.DiagnosticSeverity.Error);

async function until(what, find) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await delay(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function lensesOf({ uri }) {
  const lenses = await commands.executeCommand('vscode.executeCodeLensProvider', uri);
  return lenses.filter(({ command }) => command?.command.startsWith('receiptInspector.'));
}

async function openPackAsText() {
  const document = await workspace.openTextDocument(file('sample.audit-pack.json'));
  await window.showTextDocument(document);
  return document;
}

let untitledCount = 0;

/**
 * Left hidden, unsaved text gets a tab from the workbench 800 ms later, in the middle of another test.
 * Each has its own name, since "Untitled-1" is reissued while the last of that name may still be closing.
 */
async function openUntitled(content) {
  const document = await workspace.openTextDocument(
    file(`unsaved-${++untitledCount}.json`).with({ scheme: 'untitled' }),
  );
  await window.showTextDocument(document);
  await insert(document, 0, content);
  assert.equal(document.languageId, 'json');
  return document;
}

async function insert(document, offset, text) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, document.positionAt(offset), text);
  assert.ok(await workspace.applyEdit(edit));
}

const tests = {
  async 'every declared command is registered'() {
    const extension = vscode.extensions.all.find(({ packageJSON }) => packageJSON.name === 'receipt-inspector');
    await extension.activate();
    const registered = await commands.getCommands();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  },

  async 'a pack opens as a timeline by default, and any other file on request'() {
    await commands.executeCommand('vscode.open', file('sample.audit-pack.json'));
    await until('the pack’s timeline', () => activeTab()?.input?.viewType === 'receiptInspector.timeline');
    await commands.executeCommand('receiptInspector.open', file('run', 'run-detail.json'));
    await until('the run’s tab', () => activeTab()?.label === 'run-detail.json');
    assert.equal(activeTab().input.viewType, 'receiptInspector.timeline');
  },

  // On the desktop, this is what shows that ML-DSA works with Electron's cryptography.
  async 'the sample’s signatures hold'() {
    const document = await openPackAsText();
    const [lens] = await lensesOf(document);
    assert.match(lens.command.title, /self-consistent/i);
    assert.deepEqual(errorsOf(document), []);
  },

  async 'a squiggle lies on the altered member, moves with it, and goes when it is mended'() {
    const document = await openPackAsText();
    const member = /"action_id":\s*"/.exec(document.getText());
    await insert(document, member.index + member[0].length, 'altered');
    const isOnMember = ({ range }) => range.isSingleLine && document.lineAt(range.start).text.includes('"altered');
    const { range } = await until('a squiggle', () => errorsOf(document).find(isOnMember));

    await insert(document, 0, '\n\n');
    await until('it to move', () =>
      errorsOf(document).some((error) => isOnMember(error) && error.range.start.line === range.start.line + 2),
    );
    await commands.executeCommand('workbench.action.files.revert');
    await until('it to go', () => errorsOf(document).length === 0);
  },

  async 'a hover explains a member, and can run nothing'() {
    const document = await openPackAsText();
    const position = document.positionAt(document.getText().indexOf('"previousReceiptHash"') + 3);
    const hovers = await commands.executeCommand('vscode.executeHoverProvider', document.uri, position);
    const [content] = hovers.flatMap(({ contents }) => contents);
    assert.match(content.value, /receipt/i);
    assert.ok(!content.isTrusted && !content.supportHtml);
  },

  async 'other JSON gets nothing, even with a member named signature'() {
    for (const content of ['{ "name": "a" }', '{ "name": "add", "signature": "(a, b) => number" }']) {
      const document = await openUntitled(content);
      assert.deepEqual(await lensesOf(document), []);
      assert.deepEqual(problemsOf(document), []);
      const position = new vscode.Position(0, content.lastIndexOf('":'));
      assert.deepEqual(await commands.executeCommand('vscode.executeHoverProvider', document.uri, position), []);
    }
  },

  async 'problems go when the text is no longer JSON'() {
    const content = (await openPackAsText()).getText().replace(/"action_id":\s*"/, '$&altered');
    const document = await openUntitled(content);
    await until('a problem', () => errorsOf(document).length > 0);
    await languages.setTextDocumentLanguage(document, 'plaintext');
    await until('it to go', () => problemsOf(document).length === 0);
  },

  async 'a pack and a response are compared without a question, in one panel'() {
    for (const name of ['invoice.json', 'task.json']) {
      const selected = [file('sample.audit-pack.json'), file('responses', name)];
      void commands.executeCommand('receiptInspector.verifyResponse', selected[0], selected);
      await until('the answer', () => activeTab()?.label === `Response: ${name}`);
    }
    assert.deepEqual(tabLabels(), ['Response: task.json']);
  },

  async 'the sample opens once, however often it is asked for'() {
    await commands.executeCommand('receiptInspector.openSample');
    await commands.executeCommand('receiptInspector.openSample');
    await until('the sample', () => activeTab()?.label.startsWith('Sample'));
    assert.deepEqual(tabLabels(), [activeTab().label]);
  },
};

/** Closing everything at once would stop at a question about unsaved text. */
async function closeEditors() {
  await until('the editors to close', async () => {
    await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    return tabLabels().length === 0;
  });
}

exports.run = async () => {
  // In a browser the workbench saves by itself, and an edit could not be reverted.
  await workspace.getConfiguration('files').update('autoSave', 'off', vscode.ConfigurationTarget.Global);
  // A late guess at the language of unsaved text would undo a test's choice.
  await workspace
    .getConfiguration('workbench.editor')
    .update('languageDetection', false, vscode.ConfigurationTarget.Global);
  const failed = [];
  for (const [name, test] of Object.entries(tests)) {
    try {
      await test();
      console.log(`ok: ${name}`);
    } catch (error) {
      console.error(`FAILED: ${name}\n${error.stack}`);
      failed.push(name);
    }
    await closeEditors();
  }
  assert.deepEqual(failed, []);
};
