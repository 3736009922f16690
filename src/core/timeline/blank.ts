import type { EvidenceOverview } from './view';

export const BLANK_OVERVIEW: EvidenceOverview = {
  tone: 'neutral',
  headline: '',
  limits: [],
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

export const EMPTY_FILES_OVERVIEW: EvidenceOverview = {
  ...BLANK_OVERVIEW,
  isEmpty: true,
  headline: 'Nothing has been written yet, so nothing is verified.',
};
