! Clauses that differ by device type.
subroutine tuned(a, n)
  integer :: n, i, j
  real :: a(n, n)
  !$acc parallel num_gangs(4) device_type(nvidia) num_gangs(64, 2) vector_length(128) async(1) &
  !$acc   device_type(radeon, multicore) num_workers(4) wait(2, 3)
  !$acc loop device_type(host) seq device_type(nvidia) collapse(2)
  do j = 1, n
    do i = 1, n
      a(i, j) = 0
    end do
  end do
  !$acc end parallel
  !$acc kernels device_type(*) async(5) device_type(nvidia) wait(devnum: 1: 4)
  !$acc loop device_type(nvidia) gang(num: 8, static: 4) vector(64) device_type(radeon) worker(2)
  do i = 1, n
    a(i, 1) = 1
  end do
  !$acc loop device_type(nvidia) tile(16, 16) independent device_type(radeon) tile(8, 8)
  do j = 1, n
    do i = 1, n
      a(i, j) = 2
    end do
  end do
  !$acc end kernels
  !$acc serial device_type(nvidia) async(2) wait(1)
  a(1, 1) = 3
  !$acc end serial
  !$acc data copy(a) device_type(nvidia) async(1) wait(2)
  !$acc update self(a) device_type(nvidia) async(1) device_type(radeon) wait(1)
  !$acc end data
end subroutine
