import { Link } from 'wouter';
import { pages } from '../../../model/web-console.ts';

export function ToOperation({ id }: { id: string }) {
  return (
    <Link href={pages.operation(id)} className="button plain">
      View the operation
    </Link>
  );
}
