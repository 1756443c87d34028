! Every clause of the parallel construct.
subroutine parallel_clauses(a, b, c, n, queue, offload)
  integer, intent(in) :: n, queue
  logical, intent(in) :: offload
  real :: a(n), b(n), c(n)
  integer :: i
  !$acc parallel num_gangs(8) num_workers(4) vector_length(32) copyin(a, b) copyout(c)
  !$acc loop gang worker vector
  do i = 1, n
    c(i) = a(i) + b(i)
  end do
  !$acc end parallel
  !$acc parallel async(queue) wait(1, 2) if(offload) copy(a)
  !$acc loop
  do i = 1, n
    a(i) = 2 * a(i)
  end do
  !$acc end parallel
  !$acc parallel loop async wait self(.not. offload) copyin(readonly: a) copyout(zero: b)
  do i = 1, n
    b(i) = b(i) + a(i)
  end do
  !$acc parallel loop self wait(devnum: 0: queues: 1, queue) default(present)
  do i = 1, n
    b(i) = 0
  end do
  !$acc parallel loop default(none) firstprivate(n) create(zero: c) present(a) no_create(b)
  do i = 1, n
    c(i) = a(i)
  end do
end subroutine

subroutine parallel_pointers(raw, field, n)
  integer(8), intent(in) :: n
  real :: raw(1000)
  real, pointer :: field(:)
  integer(8) :: i
  !$acc parallel loop deviceptr(raw) attach(field) num_gangs(n) vector_length(128_2)
  do i = 1, n
    raw(i) = field(i)
  end do
end subroutine
