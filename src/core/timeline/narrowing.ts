// The filters that an auditor adds to a query.

/** `doubtful`: its receipt is invalid or unverifiable. `unsigned`: no signature covers its outcome. */
export type Standing = 'signed' | 'unsigned' | 'doubtful';

/** `ran`: it was held for approval and has a result, but nobody is named. `waiting`: held, with nothing after. */
export type Approval = 'approved' | 'rejected' | 'denied' | 'ran' | 'waiting';

/** Values as the overview shows them. An empty one selects the rows that name none. */
export interface Traits {
  kind?: string;
  standing?: Standing;
  /** The id of its receipt's format. */
  format?: string;
  agent?: string;
  tool?: string;
  reason?: string;
  approval?: Approval;
  approver?: string;
  policy?: string;
  /** A thumbprint. */
  key?: string;
  signer?: string;
  regime?: string;
}

export interface Sample {
  size: number;
  seed: string;
}

export interface AuditFilters {
  where?: Traits;
  /** Drawn from the calls that the other filters leave. */
  sample?: Sample;
}
