/** What a real cluster has and the local one lacks, each with a word without which no example can miss it. */
export const CORE_ABSENCES: Record<string, string> = {
  'the CronJob controller': 'CronJob',
  'the TTL-after-finished controller': 'ttlSecondsAfterFinished',
  'the ClusterRole aggregation controller': 'aggregationRule',
  'the signers of certificates': 'CertificateSigningRequest',
  'the controller of ephemeral volumes': 'volumeClaimTemplate:',
  'the ResourceClaim controller': 'ResourceClaim',
  'metrics for autoscalers': 'HorizontalPodAutoscaler',
  'a load balancer': 'LoadBalancer',
  'an ingress controller': 'kind: Ingress',
};
