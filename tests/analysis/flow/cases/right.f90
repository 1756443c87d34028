! Right programs that come near to a fault. None may draw a warning.
module state
  real, allocatable :: field(:)
  real :: table(8), gain = 1
  !$acc declare create(gain)
  real, target :: pool(8)
  type mesh
    integer :: n
    real :: fixed(4)
    real, allocatable :: u(:)
    real, pointer :: p(:)
  end type
contains
  subroutine refresh(a, wanted)
    real :: a(8)
    logical :: wanted
    if (wanted) then
      !$acc update self(a)
    end if
  end subroutine
  subroutine maybe_clear(a, wanted)
    real :: a(8)
    logical :: wanted
    if (wanted) a = 0
  end subroutine
  subroutine fill(a, n)
    integer :: n
    real :: a(n)
    a = 1
  end subroutine
  subroutine column(a, n)
    !$acc routine seq
    integer, value :: n
    real :: a(n)
    a(1:n) = gain
  end subroutine
end module

subroutine already_present(a, r)
  real :: a(8), r(8)
  !$acc parallel loop create(a) copyout(r)
  do i = 1, 8
    r(i) = a(i)
  end do
end

subroutine runtime_routines(r)
  real :: a(8), r
  a = 1
  call acc_copyin(a)
  !$acc parallel loop present(a) async(1)
  do i = 1, 8
    a(i) = 2
  end do
  call acc_wait(1)
  call acc_copyout(a)
  r = a(1)
end

subroutine nobody_reads(r)
  real :: a(8), r(8), t
  a = 1
  !$acc parallel loop copyin(a) copyout(r)
  do i = 1, 8
    t = a(i)
    a(i) = t * 2
    r(i) = a(i)
  end do
  t = 0
  a = 3
  r(1) = t + a(1)
end

subroutine same_condition(gpu, r)
  logical :: gpu
  real :: a(8), r
  a = 1
  !$acc enter data copyin(a) if(gpu)
  !$acc parallel loop present(a) if(gpu)
  do i = 1, 8
    a(i) = a(i) + 1
  end do
  if (.not. gpu) r = a(2)
  !$acc update self(a) if(gpu)
  r = a(1)
  if (gpu) then
    !$acc exit data delete(a)
  end if
end

subroutine halo(n, r)
  integer :: n
  real :: a(0:n + 1), r(n)
  a = 0
  !$acc data copyin(a) copyout(r)
  a(0) = 1
  a(n + 1) = 1
  !$acc parallel loop
  do i = 1, n
    r(i) = a(i)
    a(i) = 2
  end do
  print *, a(0)
  !$acc update self(a(1:1))
  print *, a(1)
  !$acc end data
end

subroutine first_and_last_iteration(steps, r)
  integer :: steps
  real :: a(8), r
  !$acc data create(a)
  do k = 1, steps
    if (k > 1) then
      !$acc serial copy(r)
      r = r + a(1)
      !$acc end serial
    end if
    !$acc parallel loop
    do i = 1, 8
      a(i) = k
    end do
    if (k == steps) then
      !$acc update self(a)
    end if
  end do
  !$acc end data
  r = a(1)
end

subroutine leaves_its_loop(r)
  real :: a(8), r
  a = 0
  !$acc data copyin(a)
  do k = 1, 100
    !$acc parallel loop
    do i = 1, 8
      a(i) = a(i) + 1
    end do
    if (mod(k, 10) == 0) then
      !$acc update self(a)
      if (a(1) > r) exit
    end if
  end do
  r = a(1)
  !$acc end data
end

subroutine recurrence(r)
  real :: a(8), r
  !$acc data create(a)
  !$acc serial copy(r)
  a(1) = 1
  do i = 2, 8
    a(i) = a(i - 1)
  end do
  r = a(8)
  !$acc end serial
  !$acc end data
end

subroutine through_a_pointer(r)
  use state
  real, target :: a(8)
  real, pointer :: p(:)
  real :: r
  p => a
  !$acc enter data copyin(p)
  !$acc parallel loop present(a)
  do i = 1, 8
    a(i) = 1
  end do
  !$acc exit data copyout(p)
  r = a(1)
end

subroutine pointer_to_a_global(p, r)
  use state
  real, pointer :: p(:)
  real :: r
  !$acc parallel loop present(pool)
  do i = 1, 8
    pool(i) = 1
  end do
  !$acc update self(p)
  r = pool(1)
end

subroutine callees_decide(flag, r)
  use state
  logical :: flag
  real :: a(8), r
  a = 1
  !$acc data copyin(a)
  call maybe_clear(a, flag)
  !$acc parallel loop
  do i = 1, 8
    a(i) = a(i) + 1
  end do
  call refresh(a, .true.)
  r = a(1)
  call fill(a, 2)
  !$acc serial copy(r)
  r = a(5)
  !$acc end serial
  !$acc end data
end

subroutine no_races(a, b, m, n, found)
  use state
  integer :: n, m(n), counts(4), last
  real :: a(n), b(n, n), t, s
  logical :: found
  !$acc parallel loop copy(found, counts, last)
  do i = 1, n
    if (a(i) > 0) found = .true.
    if (i == n) last = last + 1
    !$acc atomic update
    counts(1) = counts(1) + 1
    a(m(i)) = i
  end do
  !$acc parallel loop
  do i = 2, n, 2
    a(i) = a(i - 1)
  end do
  !$acc parallel loop
  do i = 1, 4
    a(i) = a(i + 4)
  end do
  !$acc parallel loop gang
  do j = 1, n
    s = 0
    !$acc loop vector reduction(+:s)
    do i = 1, n
      t = b(i, j)
      s = s + t
    end do
    !$acc loop seq
    do i = 2, n
      b(i, j) = b(i - 1, j) + s
    end do
    call column(b(:, j), n)
  end do
  !$acc kernels loop independent
  do i = 1, n
    t = a(i)
    a(i) = t * t
  end do
  s = 0
  !$acc parallel loop num_gangs(1) gang copy(s)
  do i = 1, n
    s = s + a(i)
  end do
end

subroutine queues(a, b, q)
  real :: a(8, 2), b(8), c(8)
  integer :: q
  c = 0
  !$acc data copy(a, b, c)
  do k = 1, 2
    !$acc parallel loop async(k)
    do i = 1, 8
      a(i, k) = c(i)
    end do
  end do
  !$acc parallel loop async(3) wait(1, 2)
  do i = 1, 8
    b(i) = a(i, 1) + a(i, 2)
  end do
  !$acc wait(3) async(4)
  !$acc update self(b) async(4)
  !$acc wait(q)
  print *, b
  !$acc end data
end

subroutine components(r)
  use state
  type(mesh) :: g, many(2)
  real :: r
  allocate(g%u(4), many(1)%u(4))
  g%n = 4
  !$acc enter data copyin(g, many) create(g%u, many(1)%u)
  g%fixed = 0
  !$acc parallel loop present(g, many)
  do i = 1, g%n
    g%u(i) = g%n
    many(1)%u(i) = 1
  end do
  r = g%n + g%fixed(1)
  !$acc exit data copyout(g%u, many(1)%u) delete(g, many)
  r = g%u(1) + many(1)%u(1)
end

subroutine two_clauses(r)
  real :: a(8), r
  a = 1
  !$acc parallel loop copyin(a) copyout(a)
  do i = 1, 8
    a(i) = a(i) + 1
  end do
  r = a(1)
  !$acc data copyin(a(1:4))
  !$acc parallel loop copy(a(5:8))
  do i = 5, 8
    a(i) = 0
  end do
  !$acc end data
  r = a(5)
end

subroutine moved(r)
  use state
  real, allocatable :: a(:)
  real :: r
  allocate(a(8))
  !$acc enter data create(a)
  call move_alloc(a, field)
  !$acc parallel loop present(field)
  do i = 1, 8
    field(i) = 1
  end do
  !$acc exit data copyout(field)
  r = field(1)
end

subroutine contained(r)
  real :: a(8), r
  call enter
  !$acc parallel loop present(a)
  do i = 1, 8
    a(i) = 1
  end do
  call leave
  r = a(1)
contains
  subroutine enter
    !$acc enter data create(a)
  end subroutine
  subroutine leave
    !$acc exit data copyout(a)
  end subroutine
end

subroutine declared(r)
  use state
  real :: r, own(8)
  !$acc declare create(own)
  gain = 2
  !$acc update device(gain)
  !$acc serial
  gain = gain * 2
  own = gain
  !$acc end serial
  !$acc update self(gain, own)
  r = gain + own(1)
end

subroutine stops(n, r)
  integer :: n
  real :: a(8), r
  a = 0
  !$acc enter data copyin(a)
  if (n < 0) stop
  select case (n)
  case (1)
    !$acc exit data delete(a)
    return
  case default
    !$acc exit data copyout(a) finalize
  end select
  r = a(1)
end

subroutine maps_a_global
  use state
  !$acc parallel loop
  do i = 1, 8
    table(i) = i
  end do
end

subroutine calls_that
  call maps_a_global
end

program main
  use state
  call elsewhere
  !$acc update device(table)
end
