import { Doorway } from '@/sign-in/doorway';
import { ButtonLink } from '@/ui/button';

export default function NotFound() {
  return (
    <Doorway title="There is no such page">
      <ButtonLink href="/">Go to the queue</ButtonLink>
    </Doorway>
  );
}
