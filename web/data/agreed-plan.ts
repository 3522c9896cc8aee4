import { useQuery } from '@tanstack/react-query';
import type { Plan } from '../../client/index.ts';
import { codeOf } from './api.ts';
import { planQuery } from './queries.ts';

/** A plan for a person to agree to. With no `read`, there is none to show. */
export function useAgreedPlan(subject: unknown, read: (() => Promise<Plan>) | undefined) {
  const plan = useQuery(planQuery(subject, read));

  /** Sends a request with the id of the plan on the screen. If that no longer holds, the new plan takes its place. */
  async function sendBound<Answer>(send: (planId: string | undefined) => Promise<Answer>): Promise<Answer> {
    try {
      return await send(plan.data?.planId);
    } catch (error) {
      if (read && codeOf(error) === 'plan-changed') await plan.refetch();
      throw error;
    }
  }
  return { plan, isShown: !read || plan.data !== undefined, sendBound };
}
