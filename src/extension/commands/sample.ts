import { sep } from 'node:path';
import { Uri } from 'vscode';
import type { Input } from '../../protocol';
import { pathsOf } from '../editorInputs';
import type { Services } from '../services';

export function samplePath({ extensionUri }: Pick<Services, 'extensionUri'>, ...names: string[]): string {
  return Uri.joinPath(extensionUri, 'media', 'sample', ...names).fsPath;
}

export function openSample(services: Services): Promise<void> {
  const input = (name: string): Input => ({ path: samplePath(services, name) });
  return services.timelines.open(
    { inputs: [input('sample.audit-pack.json'), input('run'), input('gateway')], responses: [input('responses')] },
    { title: 'Sample (made up)' },
  );
}

export function includesSample(services: Services, inputs: readonly Input[]): boolean {
  return pathsOf(inputs).some((path) => path.startsWith(samplePath(services) + sep));
}
