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
