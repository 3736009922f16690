import type { Outlook } from './view';

export const BLANK_OVERVIEW: Outlook = {
  tone: 'neutral',
  headline: '',
  suggested: [],
  facts: [],
  findings: [],
  signers: [],
  chains: [],
  counts: [],
  denials: 0,
  facets: { outcome: [], verdict: [], tool: [], agent: [], response: [] },
  hasRuns: false,
};
