// Explain Denial and Verify Against Response, in the menu of a debugger's variable.
import * as vscode from 'vscode';
import { explain } from '../commands/explainDenial';
import { verifyInputs } from '../commands/verifyResponse';
import { withProgress } from '../feedback';
import type { Services } from '../services';
import { readAsSent, wholeTextsOf, type Debuggee, type Variable } from './variableValue';

/** What the Variables view passes to a command. */
export interface VariableContext {
  variable: Variable;
}

export async function explainVariable(services: Services, { variable }: VariableContext): Promise<void> {
  const text = await withProgress(`Reading ${variable.name}`, async ({ signal }) => {
    let first: string | undefined;
    for await (const text of wholeTextsOf(pausedProgram(signal), variable)) {
      if (await services.engine.call('holdsDenial', { text }, { signal })) return text;
      first ??= text;
    }
    return first;
  });
  if (text === undefined) throw notWhole(variable);
  await explain(services, text);
}

export async function verifyVariable(services: Services, { variable }: VariableContext): Promise<void> {
  const text = await withProgress(`Reading ${variable.name}`, ({ signal }) =>
    readAsSent(pausedProgram(signal), variable),
  );
  if (text === undefined) throw notWhole(variable);
  await verifyInputs(services, [{ name: `variable ${variable.name}`, text }]);
}

function notWhole({ name }: Variable): Error {
  return new Error(
    `The debugger does not give the whole of ${name} as text or JSON. Put its text in a variable or a file.`,
  );
}

function pausedProgram(signal: AbortSignal): Debuggee {
  const frame = vscode.debug.activeStackItem;
  if (!(frame instanceof vscode.DebugStackFrame)) throw new Error('The program is no longer paused.');
  const { session, frameId } = frame;
  const ask = async <Reply>(command: string, request: object): Promise<Reply> => {
    signal.throwIfAborted();
    return (await session.customRequest(command, request)) as Reply;
  };
  return {
    type: session.type,
    evaluate: async (expression) =>
      (await ask<{ result: string }>('evaluate', { expression, frameId, context: 'clipboard' })).result,
    membersOf: async ({ variablesReference }) =>
      (await ask<{ variables: Variable[] }>('variables', { variablesReference })).variables,
  };
}
