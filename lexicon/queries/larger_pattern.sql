-- If the two `$classes` share only a few words, a much larger noun pattern with one of them.
select pattern, count(*) as n
from pattern_members
inner join pattern_classes using (pattern)
where class_id_b is not null and list_has_any($classes, [class_id_a, class_id_b])
group by pattern
having $word_count between 1 and 9 and count(*) > 20 * $word_count
order by n desc
limit 1;
