! Each subroutine prints one line. The comment before it has the line that OpenACC asks for.

! prints: 1 2 3 4 5 1 0 3 0 5
subroutine steps_of_either_sign(down)
  integer :: down, i, a(5), b(5)
  a = 0; b = 0
  !$acc parallel loop copy(a)
  do i = 5, 1, down
    a(i) = i
  end do
  !$acc parallel loop copy(b)
  do i = 1, 5, -2 * down
    b(i) = i
  end do
  !$acc parallel loop copy(b)
  do i = 1, 5, down
    b(i) = 9
  end do
  print *, a, b
end

! prints: 7 1 10 20 30
subroutine scalars(down)
  integer :: down, x, t, a(3), i
  x = 7; t = 1
  !$acc parallel loop firstprivate(x) private(t) copyout(a)
  do i = 1, 3
    t = i * 10; x = t; a(i) = x
  end do
  print *, x, t, a
end

! prints: 42 6
subroutine the_loop_index_is_private(down)
  integer :: down, i, s
  i = 42; s = 0
  !$acc parallel loop reduction(+:s)
  do i = 1, 3
    s = s + i
  end do
  print *, i, s
end

! prints: 8 8 8
subroutine each_construct_starts_from_the_hosts_value(down)
  integer :: down, x, k, a(3)
  x = 7
  do k = 1, 3
    !$acc serial firstprivate(x) copy(a)
    x = x + 1
    a(k) = x
    !$acc end serial
  end do
  print *, a
end

! prints: -1 4
subroutine a_dummy_argument(down)
  integer :: down, y
  !$acc serial firstprivate(down) copyout(y)
  down = down + 5
  y = down
  !$acc end serial
  print *, down, y
end

! prints: 15 6 1 3 6
subroutine reductions_that_do_more_than_accumulate(down)
  integer :: down, r, s, i, a(3)
  r = 10; s = 0
  !$acc serial reduction(+:r)
  r = 5
  !$acc end serial
  !$acc serial loop reduction(+:s) copyout(a)
  do i = 1, 3
    s = s + i
    a(i) = s
  end do
  print *, r, s, a
end

! prints: 1 2 3 1 1 1 26
subroutine arrays(down)
  integer :: down, y, w(3), v(0:1 - down)
  w = [1, 2, 3]; v = 1
  !$acc serial firstprivate(w) private(v) copyout(y)
  w(2) = 20; v(0) = 2
  y = sum(w) + v(0)
  !$acc end serial
  print *, w, v, y
end

! prints: 1 2 3 4 50 32
subroutine a_section(down)
  integer :: down, y, c(-1:3)
  c = [1, 2, 3, 4, 5]
  !$acc serial firstprivate(c(0:2)) copyout(y)
  c(1) = 30; c(3) = 50
  y = c(0) + c(1)
  !$acc end serial
  print *, c, y
end

! prints: 4 5 6 54
subroutine an_allocatable(down)
  integer :: down, y
  integer, allocatable :: a(:)
  allocate(a(0:2))
  a(:) = [4, 5, 6]
  !$acc serial firstprivate(a) copyout(y)
  a(1) = 50
  y = a(0) + a(1)
  !$acc end serial
  print *, a, y
end

! prints: 3 3 3 9
subroutine an_inner_private_leaves_the_outer_alone(down)
  integer :: down, t, i, j, a(3)
  t = 9
  !$acc parallel loop gang private(t) copyout(a)
  do i = 1, 3
    t = 3
    !$acc loop vector private(t)
    do j = 1, 2
      t = j
    end do
    a(i) = t
  end do
  print *, a, t
end

! prints: 3000000 5
subroutine copies_do_not_fill_the_stack(down)
  integer :: down, n, k, w(64)
  n = 0; w = 5
  do k = 1, 3000000
    !$acc serial private(w) copy(n)
    w(1) = 1
    n = n + w(1)
    !$acc end serial
  end do
  print *, n, w(1)
end

! prints: 2 3
subroutine an_orphan_loop(down)
  integer :: down, t, i, n
  t = 2; n = 0
  !$acc loop seq private(t)
  do i = 3, 1, down
    t = 1
    n = n + t
  end do
  print *, t, n
end

! prints: 1 2 12
subroutine a_structure(down)
  type pair
    integer :: left, right
  end type
  integer :: down, y
  type(pair) :: both
  both = pair(1, 2)
  !$acc serial firstprivate(both) copyout(y)
  both%left = 10
  y = both%left + both%right
  !$acc end serial
  print *, both, y
end

! prints: 11 25 30 7 5
subroutine array_reductions(down)
  integer :: down, i, r(3)
  integer, allocatable :: h(:)
  r = [10, 20, 30]
  !$acc serial reduction(+:r)
  r(1) = 1; r(2) = 5
  !$acc end serial
  allocate(h(0:1))
  h(:) = [1, 5]
  !$acc parallel loop reduction(+:h)
  do i = 1, 3
    h(0) = h(0) + i
  end do
  print *, r, h
end

! prints: 1 2 3 22
subroutine an_automatic_array(down)
  integer :: down, y, a(0:1 - down)
  a = [1, 2, 3]
  !$acc serial firstprivate(a) copyout(y)
  a(0) = 20
  y = a(0) + a(1)
  !$acc end serial
  print *, a, y
end

! prints: 1 2 3 22
subroutine a_pointer(down)
  integer :: down, y
  integer, target :: a(0:2)
  integer, pointer :: p(:)
  a = [1, 2, 3]; p => a
  !$acc serial firstprivate(p) copyout(y)
  p(0) = 20
  y = p(0) + p(1)
  !$acc end serial
  print *, a, y
end

! prints: 9 9
subroutine a_reduction_on_an_allocatable_that_assigns(down)
  integer :: down
  integer, allocatable :: h(:)
  allocate(h(0:1))
  h(:) = [4, 9]
  !$acc serial reduction(+:h)
  h(0) = 5
  !$acc end serial
  print *, h
end

! prints: 1 2 7 4 7
subroutine a_private_pointer_is_pointed_elsewhere(down)
  integer :: down
  integer, target :: a(2), b(2)
  integer, pointer :: p(:)
  a = [1, 2]; b = [3, 4]; p => a
  !$acc serial private(p) copy(b)
  p => b
  p(1) = 7
  !$acc end serial
  print *, p, b, b(1)
end

! prints: 7 5 10 20 30
subroutine scalars_are_firstprivate_by_default(down)
  integer :: down, t, u, a(3), i
  t = 7; u = 5
  !$acc parallel loop copyout(a)
  do i = 1, 3
    t = i * 10
    a(i) = t
  end do
  do i = 1, 2
    !$acc serial
    u = u + 1
    !$acc end serial
  end do
  print *, t, u, a
end

! prints: 8 6 7 6
subroutine unless_a_clause_or_kernels_shares_them(down)
  integer :: down, t, u, v, s, i
  t = 7; u = 5; v = 6; s = 0
  !$acc data copy(t)
  !$acc serial
  t = t + 1
  !$acc end serial
  !$acc end data
  !$acc kernels
  u = u + 1
  !$acc end kernels
  !$acc serial copy(v)
  v = v + 1
  !$acc end serial
  !$acc parallel
  !$acc loop reduction(+:s)
  do i = 1, 3
    s = s + i
  end do
  !$acc end parallel
  print *, t, u, v, s
end

! prints: 1 9
subroutine a_member_of_an_equivalence(down)
  integer :: down, v, w, r
  equivalence (v, w)
  v = 1
  !$acc serial private(v) copyout(r)
  v = 9
  r = v
  !$acc end serial
  print *, w, r
end

! prints: 1 5
subroutine the_original_is_written_through_a_pointer(down)
  integer :: down, r
  integer, target :: x
  integer, pointer :: q
  x = 1
  q => x
  !$acc serial firstprivate(x) copy(q) copyout(r)
  q = 5
  r = x
  !$acc end serial
  print *, r, x
end
